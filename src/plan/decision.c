#include "plan/decision.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/text.h"
#include "resource/urn.h"

static const struct {
    const char *flag;
    const char *form;
} kinds[DECISION_COUNT] = {
    [DECISION_DELETE_FIRST] = {"delete-first", "NAME"},
    [DECISION_CREATE_FIRST] = {"create-first", "NAME"},
    [DECISION_ORDER] = {"order", "OP:NAME,OP:NAME, as in delete:old,create:new"},
    [DECISION_RENAME] = {"rename", "OLD=NEW"},
    [DECISION_REPLACE] = {"replace", "NAME"},
    [DECISION_IGNORE] = {"ignore", "NAME:PATH"},
    [DECISION_TARGET] = {"target", "NAME"},
    [DECISION_EXCLUDE] = {"exclude", "NAME"},
};

Decisions *decisions_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Decision));
}

gboolean decision_equal(const Decision *a, const Decision *b)
{
    return a->kind == b->kind && a->name == b->name && a->other == b->other && a->path == b->path &&
           a->op == b->op && a->other_op == b->other_op;
}

gboolean decisions_equal(const Decisions *a, const Decisions *b)
{
    for (guint i = 0; a->len == b->len && i < a->len; i++)
        if (!decision_equal(&g_array_index(a, Decision, i), &g_array_index(b, Decision, i)))
            return FALSE;
    return a->len == b->len;
}

gboolean decisions_contain(const Decisions *decisions, const Decision *decision)
{
    for (guint i = 0; decisions && i < decisions->len; i++)
        if (decision_equal(&g_array_index(decisions, Decision, i), decision))
            return TRUE;
    return FALSE;
}

static guint decision_hash(gconstpointer data)
{
    const Decision *decision = data;
    return (g_direct_hash(decision->name) * 31 + g_direct_hash(decision->other)) * 31 +
           g_direct_hash(decision->path);
}

GHashTable *decisions_as_set(const Decisions *decisions)
{
    GHashTable *set = g_hash_table_new(decision_hash, (GEqualFunc)decision_equal);
    for (guint i = 0; decisions && i < decisions->len; i++)
        g_hash_table_add(set, &g_array_index(decisions, Decision, i));
    return set;
}

/* The question that a decision answers: equal for two that repeat or reverse each other.
 * An exclusion does not reverse a target: without that, all else would be in the plan. */
static Decision question_of(Decision decision)
{
    if (decision.kind == DECISION_CREATE_FIRST)
        decision.kind = DECISION_DELETE_FIRST;
    if (decision.kind != DECISION_ORDER)
        return decision;

    int order = strcmp(decision.name, decision.other);
    if (order < 0 || (order == 0 && decision.op < decision.other_op))
        return decision;
    return (Decision){DECISION_ORDER, decision.other,    decision.name,
                      NULL,           decision.other_op, decision.op};
}

Decisions *decisions_in_force(const Decisions *decisions)
{
    g_autofree Decision *questions = g_new(Decision, decisions->len);
    g_autoptr(GHashTable) latest = g_hash_table_new(decision_hash, (GEqualFunc)decision_equal);
    for (guint i = 0; i < decisions->len; i++) {
        questions[i] = question_of(g_array_index(decisions, Decision, i));
        g_hash_table_add(latest, &questions[i]);
    }

    Decisions *in_force = decisions_new();
    for (guint i = 0; i < decisions->len; i++)
        if (g_hash_table_lookup(latest, &questions[i]) == &questions[i])
            g_array_append_val(in_force, g_array_index(decisions, Decision, i));
    return in_force;
}

Decisions *decisions_with(const Decisions *decisions, const Decision *decision)
{
    Decision added = *decision;
    added.name = intern(added.name);
    added.other = intern(added.other);
    added.path = intern(added.path);

    g_autoptr(Decisions) all = decisions ? g_array_copy((Decisions *)decisions) : decisions_new();
    return decisions_in_force(g_array_append_val(all, added));
}

const char *decision_flag_name(DecisionKind kind)
{
    return kinds[kind].flag;
}

static const char *intern_part(const char *start, const char *end)
{
    g_autofree char *part = g_strndup(start, end - start);
    return *part ? intern(part) : NULL;
}

/* Reads "OP:", and returns what follows it, or NULL. */
static const char *parse_op(const char *text, Action *out_op)
{
    const char *colon = strchr(text, ':');
    g_autofree char *word = colon ? g_strndup(text, colon - text) : NULL;
    return action_parse(word, out_op) && action_is_op(*out_op) ? colon + 1 : NULL;
}

static gboolean parse_order(const char *argument, Decision *decision)
{
    const char *first = parse_op(argument, &decision->op);
    /* A name may hold commas, so the one that counts is followed by an op. */
    for (const char *comma = first; comma && (comma = strchr(comma, ',')); comma++) {
        const char *second = parse_op(comma + 1, &decision->other_op);
        if (second) {
            decision->name = intern_part(first, comma);
            decision->other = intern(second);
            return decision->name && *second;
        }
    }
    return FALSE;
}

/* The first `separator` that is neither within a URN's own fields nor within brackets. */
static const char *find_separator(const char *argument, char separator)
{
    guint depth = 0;
    for (const char *at = argument + strlen(argument) - strlen(urn_name(argument)); *at; at++) {
        if (*at == separator && depth == 0)
            return at;
        depth += (*at == '[') - (*at == ']' && depth > 0);
    }
    return NULL;
}

static gboolean parse_pair(const char *argument, char separator, const char **out_first,
                           const char **out_second)
{
    const char *at = find_separator(argument, separator);
    *out_first = at ? intern_part(argument, at) : NULL;
    *out_second = at ? intern(at + 1) : NULL;
    return *out_first && **out_second;
}

static gboolean parse_argument(const char *argument, Decision *decision)
{
    switch (decision->kind) {
    case DECISION_ORDER:
        return parse_order(argument, decision);
    case DECISION_RENAME:
        return parse_pair(argument, '=', &decision->name, &decision->other);
    case DECISION_IGNORE: {
        gboolean split = parse_pair(argument, ':', &decision->name, &decision->path);
        g_autoptr(Path) path = split ? path_parse(decision->path, NULL) : NULL;
        return path != NULL;
    }
    default:
        decision->name = intern(argument);
        return *argument != '\0';
    }
}

gboolean decision_parse(DecisionKind kind, const char *argument, Decision *out_decision,
                        GError **error)
{
    *out_decision = (Decision){.kind = kind};
    return parse_argument(argument, out_decision) ||
           fail_with(error, BELAY_ERROR_USAGE, "--%s takes %s, not \"%s\"", kinds[kind].flag,
                     kinds[kind].form, argument);
}

static char *decision_argument(const Decision *decision)
{
    switch (decision->kind) {
    case DECISION_ORDER:
        return g_strdup_printf("%s:%s,%s:%s", action_name(decision->op), decision->name,
                               action_name(decision->other_op), decision->other);
    case DECISION_RENAME:
        return g_strconcat(decision->name, "=", decision->other, NULL);
    case DECISION_IGNORE:
        return g_strconcat(decision->name, ":", decision->path, NULL);
    default:
        return g_strdup(decision->name);
    }
}

char *decision_format(const Decision *decision)
{
    g_autofree char *argument = decision_argument(decision);
    g_autofree char *word = shell_word(argument);
    return g_strdup_printf("--%s %s", kinds[decision->kind].flag, word);
}

gboolean decision_parse_flag(const char *text, Decision *out_decision, GError **error)
{
    g_auto(GStrv) words = NULL;
    int count = 0;
    if (g_str_has_prefix(text, "--") && g_shell_parse_argv(text, &count, &words, NULL) &&
        count == 2)
        for (DecisionKind kind = 0; kind < DECISION_COUNT; kind++)
            if (g_str_equal(words[0] + 2, kinds[kind].flag))
                return decision_parse(kind, words[1], out_decision, error);
    return fail_with(error, BELAY_ERROR_USAGE, "\"%s\" is not a decision", text);
}

char *decisions_format(const Decisions *decisions)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; decisions && i < decisions->len; i++) {
        g_autofree char *flag = decision_format(&g_array_index(decisions, Decision, i));
        g_string_append_printf(text, "%s%s", i ? " " : "", flag);
    }
    return g_string_free(text, FALSE);
}

gboolean name_is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?") != NULL;
}

static gboolean urn_glob_matches(const char *pattern, const char *urn)
{
    g_autofree char *escaped = g_regex_escape_string(pattern, -1);
    g_autoptr(GString) regex = g_string_new(escaped);
    g_string_replace(regex, "\\*\\*", ".*", 0);
    g_string_replace(regex, "\\*", "[^:]*", 0);
    g_string_replace(regex, "\\?", "[^:]", 0);
    g_string_append(regex, "\\z");
    return g_regex_match_simple(regex->str, urn, G_REGEX_ANCHORED | G_REGEX_DOTALL, 0);
}

gboolean name_matches(const char *pattern, const char *name, const char *urn)
{
    if (g_str_equal(pattern, name) || g_str_equal(pattern, urn))
        return TRUE;
    if (!name_is_glob(pattern))
        return FALSE;
    gboolean is_urn = g_str_has_prefix(pattern, "urn:") || strstr(pattern, "::");
    return is_urn ? urn_glob_matches(pattern, urn) : g_pattern_match_simple(pattern, name);
}
