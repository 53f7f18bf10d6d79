#include "catalog/key_rule.h"

#include "base/each.h"
#include "base/error.h"
#include "base/path.h"
#include "base/secrets.h"
#include "base/value_json.h"
#include "catalog/unique_key.h"

/* Several lists in one key multiply. */
#define MAX_KEYS_PER_RULE 10000

typedef enum {
    FORM_LOWER,
    FORM_DNS,
    FORM_PATH,
    FORM_PROTOCOL,
    FORM_EXACT,
} Form;

static const char *const form_names[] = {"lower", "dns", "path", "protocol", NULL};

typedef struct {
    GStrv paths; /* Each one that is set gives a key. Empty for a constant. */
    Form form;
    char *fallback; /* Stands in when none is set; NULL if one is required. */
} KeyPart;

struct KeyRule {
    const char *space;
    GPtrArray *parts;
};

static void part_free(gpointer data)
{
    KeyPart *part = data;
    g_strfreev(part->paths);
    g_free(part->fallback);
    g_free(part);
}

void key_rule_free(KeyRule *rule)
{
    g_ptr_array_unref(rule->parts);
    g_free(rule);
}

/* Ends `text` at `mark`, and returns what followed; NULL if there is no mark. */
static const char *cut(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

static gboolean parse_form(const char *name, Form *out_form, GError **error)
{
    for (*out_form = 0; form_names[*out_form]; (*out_form)++)
        if (g_strcmp0(form_names[*out_form], name) == 0)
            return TRUE;
    return !name ||
           fail(error, "there is no form \"%s\"; the forms are lower, dns, path and protocol",
                name);
}

/* PATH[|PATH...][:FORM][? or =DEFAULT], or =CONSTANT. Cuts up `word`. */
static gboolean parse_part(char *word, KeyPart *part, GError **error)
{
    part->fallback = g_strdup(cut(word, '='));
    if (!part->fallback && g_str_has_suffix(word, "?")) {
        word[strlen(word) - 1] = '\0';
        part->fallback = g_strdup("");
    }
    if (!parse_form(cut(word, ':'), &part->form, error))
        return FALSE;
    if (strpbrk(word, ",?*"))
        return fail(error, "\"%s\" is not a property; separate parts with spaces", word);
    part->paths = g_strsplit(word, "|", -1);
    for (char **text = part->paths; *text; text++) {
        g_autoptr(Path) path = path_parse(*text, error);
        if (!path)
            return FALSE;
    }
    return TRUE;
}

KeyRule *key_rule_parse(const char *space, const char *text, GError **error)
{
    g_autoptr(KeyRule) rule = g_new(KeyRule, 1);
    *rule = (KeyRule){space, g_ptr_array_new_with_free_func(part_free)};
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n", -1);
    gboolean anchored = FALSE;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        KeyPart *part = g_new0(KeyPart, 1);
        g_ptr_array_add(rule->parts, part);
        if (!parse_part(*word, part, error))
            return NULL;
        anchored |= part->paths[0] && !part->fallback;
    }
    if (!anchored) {
        fail(error, "a key needs at least one required property");
        return NULL;
    }
    return g_steal_pointer(&rule);
}

static char *protocol_number(const char *text)
{
    static const char *const numbers[][2] = {
        {"all", "-1"}, {"icmp", "1"}, {"tcp", "6"}, {"udp", "17"}, {"icmpv6", "58"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (g_ascii_strcasecmp(text, numbers[i][0]) == 0)
            return g_strdup(numbers[i][1]);
    return g_strdup(text);
}

static char *normalize(const char *text, Form form, const char *directory)
{
    switch (form) {
    case FORM_LOWER:
        return g_ascii_strdown(text, -1);
    case FORM_DNS:
        return g_ascii_strdown(text, (gssize)strlen(text) - g_str_has_suffix(text, "."));
    case FORM_PATH:
        return g_canonicalize_filename(text, directory);
    case FORM_PROTOCOL:
        return protocol_number(text);
    default:
        return g_strdup(text);
    }
}

static char *camel_case(const char *path)
{
    GString *name = g_string_new(NULL);
    for (const char *c = path; *c; c++)
        g_string_append_c(name, *c == '_' && c[1] ? g_ascii_toupper(*++c) : *c);
    return g_string_free(name, FALSE);
}

/* Providers store an unset property as any of these, or as an empty list. */
static gboolean is_unset(const Value *value)
{
    return value_is_unset(value) || g_strcmp0(value_string(value), "") == 0 ||
           (value_kind(value) == VALUE_BOOL && !value_bool(value));
}

/* A key is built from pieces, each a UniqueKey with the text and description of one part. */
static void add_piece(GPtrArray *pieces, const char *text, const char *description)
{
    UniqueKey *piece = g_new0(UniqueKey, 1);
    piece->text = g_strdup_printf("%zu:%s", strlen(text), text);
    piece->description = g_strdup(description);
    g_ptr_array_add(pieces, piece);
}

/* Returns whether the property is unset. One that is unknown is not, yet gives no piece. */
static gboolean read_property(const KeyPart *part, const KeySubject *subject, const char *name,
                              GPtrArray *pieces)
{
    const Value *value = path_lookup(subject->properties, name);
    gboolean is_list = value_kind(value) == VALUE_LIST;
    gboolean unset = TRUE;
    for (guint i = 0; i < (is_list ? value_count(value) : 1); i++) {
        const Value *item = is_list ? value_at(value, i) : value;
        if (is_unset(item))
            continue;
        unset = FALSE;
        g_autofree char *text = value_scalar_text(item);
        if (!text)
            continue;
        g_autofree char *normal = normalize(text, part->form, subject->directory);
        g_autofree char *brief = value_brief(item);
        g_autofree char *description =
            g_strconcat(name, " ", secrets_appear_in(text) ? SECRET_MASK : brief, NULL);
        add_piece(pieces, normal, description);
    }
    return unset;
}

static GPtrArray *read_part(const KeyPart *part, const KeySubject *subject)
{
    GPtrArray *pieces = unique_keys_new();
    gboolean unset = TRUE;
    for (char **path = part->paths; *path; path++) {
        g_autofree char *name = subject->camel_case ? camel_case(*path) : g_strdup(*path);
        unset &= read_property(part, subject, name, pieces);
    }
    if (unset && part->fallback) {
        g_autofree char *normal = normalize(part->fallback, part->form, subject->directory);
        add_piece(pieces, normal, "");
    }
    return pieces;
}

static UniqueKey *join(const UniqueKey *start, const UniqueKey *piece)
{
    const char *comma = *start->description && *piece->description ? ", " : "";
    UniqueKey *key = g_new(UniqueKey, 1);
    key->text = g_strconcat(start->text, " ", piece->text, NULL);
    key->description = g_strconcat(start->description, comma, piece->description, NULL);
    return key;
}

/* Every start with every piece. Takes `starts`. */
static GPtrArray *combine(GPtrArray *starts, const GPtrArray *pieces)
{
    GPtrArray *keys = unique_keys_new();
    FOR_EACH (const UniqueKey, start, starts)
        for (guint i = 0; i < pieces->len && keys->len < MAX_KEYS_PER_RULE; i++)
            g_ptr_array_add(keys, join(start, pieces->pdata[i]));
    g_ptr_array_unref(starts);
    return keys;
}

void key_rule_apply(const KeyRule *rule, const KeySubject *subject, GPtrArray *keys)
{
    GPtrArray *found = unique_keys_new();
    add_piece(found, rule->space, "");
    FOR_EACH (const KeyPart, part, rule->parts) {
        g_autoptr(GPtrArray) pieces = read_part(part, subject);
        found = combine(found, pieces);
    }
    FOR_EACH (UniqueKey, key, found)
        key->global = subject->global;
    g_ptr_array_extend_and_steal(keys, found);
}
