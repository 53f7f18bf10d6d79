#include "provider/install/version.h"

#include <string.h>

#define PARTS 3

typedef struct {
    guint64 parts[PARTS];
    guint count;            /* How many were written. */
    const char *prerelease; /* Within the parsed text; NULL for a release. */
} Version;

typedef struct {
    const char *sign;
    gboolean below, equal, above;
} Operator;

/* A sign comes before any that it starts with. */
static const Operator operators[] = {
    {"~>", FALSE, TRUE, TRUE}, {">=", FALSE, TRUE, TRUE}, {"<=", TRUE, TRUE, FALSE},
    {"!=", TRUE, FALSE, TRUE}, {">", FALSE, FALSE, TRUE}, {"<", TRUE, FALSE, FALSE},
    {"=", FALSE, TRUE, FALSE}, {"", FALSE, TRUE, FALSE},
};

static gboolean parse_version(const char *text, Version *version)
{
    *version = (Version){0};
    text += *text == 'v';
    while (g_ascii_isdigit(*text)) {
        char *end;
        version->parts[version->count++] = g_ascii_strtoull(text, &end, 10);
        if (*end != '.' || version->count == PARTS) {
            version->prerelease = *end == '-' ? end + 1 : NULL;
            return *end == '\0' || *end == '-' || *end == '+';
        }
        text = end + 1;
    }
    return FALSE;
}

static int compare(const Version *a, const Version *b)
{
    for (guint i = 0; i < PARTS; i++)
        if (a->parts[i] != b->parts[i])
            return a->parts[i] < b->parts[i] ? -1 : 1;
    if (a->prerelease && b->prerelease)
        return strverscmp(a->prerelease, b->prerelease);
    return !a->prerelease - !b->prerelease;
}

gboolean version_is_valid(const char *version)
{
    Version parsed;
    return parse_version(version, &parsed);
}

gboolean version_is_exact(const char *version)
{
    return version && g_regex_match_simple("^\\d+\\.\\d+\\.\\d+([-+][0-9A-Za-z.+-]+)?\\z", version,
                                           G_REGEX_RAW, 0);
}

int version_compare(const char *a, const char *b)
{
    Version left;
    Version right;
    parse_version(a, &left);
    parse_version(b, &right);
    return compare(&left, &right);
}

static const Operator *parse_term(char *term, Version *bound)
{
    const Operator *relation = operators;
    g_strstrip(term);
    while (!g_str_has_prefix(term, relation->sign))
        relation++;
    return parse_version(g_strchug(term + strlen(relation->sign)), bound) ? relation : NULL;
}

static gboolean satisfies(const Version *version, const Operator *relation, const Version *bound)
{
    /* "~>" lets only the last part that was written grow, and never the first. */
    guint fixed = g_str_equal(relation->sign, "~>") ? MAX(bound->count - 1, 1) : 0;
    if (memcmp(version->parts, bound->parts, fixed * sizeof *bound->parts) != 0)
        return FALSE;
    int order = compare(version, bound);
    if (order == 0)
        return relation->equal;
    return order < 0 ? relation->below : relation->above;
}

gboolean constraint_is_valid(const char *constraint)
{
    g_auto(GStrv) terms = g_strsplit(constraint, ",", -1);
    Version bound;
    for (char **term = terms; *term; term++)
        if (!parse_term(*term, &bound))
            return FALSE;
    return TRUE;
}

gboolean constraint_allows(const char *constraint, const char *version)
{
    Version parsed;
    if (!parse_version(version, &parsed))
        return FALSE;
    g_auto(GStrv) terms = g_strsplit(constraint ? constraint : "", ",", -1);
    gboolean named = FALSE;
    for (char **term = terms; *term; term++) {
        Version bound;
        const Operator *relation = parse_term(*term, &bound);
        if (!relation || !satisfies(&parsed, relation, &bound))
            return FALSE;
        named |= !relation->below && !relation->above;
    }
    return named || !parsed.prerelease;
}

const char *version_newer(const char *best, const char *version, const char *constraint)
{
    gboolean better =
        constraint_allows(constraint, version) && (!best || version_compare(version, best) > 0);
    return better ? version : best;
}
