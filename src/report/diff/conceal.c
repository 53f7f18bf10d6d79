#include "report/conceal.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"
#include "report/diff/embedded.h"
#include "report/diff/pairing.h"

enum {
    /* A document inside more strings than this is masked unread, which also bounds the recursion
     * of whatever draws it. */
    MAX_EMBEDDING = 6,
    /* An item with more possible secret counterparts than this is masked whole. */
    MAX_COUNTERPARTS = 32,
};

static gboolean text_reveals(const char *text, guint embedding);

static gboolean value_reveals(const Value *value, guint embedding)
{
    if (value_kind(value) == VALUE_STRING)
        return text_reveals(value_string(value), embedding);
    if (value_kind(value) == VALUE_NUMBER) {
        g_autofree char *digits = value_scalar_text(value);
        return secrets_appear_in(digits);
    }
    for (guint i = 0; i < value_count(value); i++) {
        if (value_kind(value) == VALUE_MAP && text_reveals(value_key_at(value, i), embedding))
            return TRUE;
        if (value_reveals(value_at(value, i), embedding))
            return TRUE;
    }
    return FALSE;
}

/* Undoes one round of backslash escapes, in text that need not be a whole document. */
static char *unescape(const char *text)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (at[0] != '\\' || at[1] == '\0') {
            g_string_append_c(plain, *at);
            continue;
        }
        at++;
        g_autofree char *digits = g_strndup(at + 1, 4);
        guint64 code = 0;
        if (*at == 'u' && g_ascii_string_to_unsigned(digits, 16, 1, G_MAXUINT16, &code, NULL)) {
            g_string_append_unichar(plain, code);
            at += strlen(digits);
            continue;
        }
        static const char LETTERS[] = "nrtbf";
        const char *letter = strchr(LETTERS, *at);
        g_string_append_c(plain, letter ? "\n\r\t\b\f"[letter - LETTERS] : *at);
    }
    return g_string_free(plain, FALSE);
}

static gboolean escapes_reveal(const char *text)
{
    g_autofree char *plain = NULL;
    for (guint round = 0; round < MAX_EMBEDDING && strchr(text, '\\'); round++) {
        char *plainer = unescape(text);
        g_free(plain);
        text = plain = plainer;
        if (secrets_appear_in(text))
            return TRUE;
    }
    return FALSE;
}

static gboolean text_reveals(const char *text, guint embedding)
{
    if (embedding > MAX_EMBEDDING || secrets_appear_in(text) || escapes_reveal(text))
        return TRUE;
    const char *format = NULL;
    g_autoptr(Value) document = embedded_parse(text, &format);
    return value_reveals(document, embedding + 1);
}

static Value *mark_copy(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (value_is_secret(value))
        return value_ref(value);
    return value_count(value) == 0 && value_reveals(value, 0) ? value_to_masked(value) : NULL;
}

Value *conceal_copies(const Value *value)
{
    return value ? value_rewrite(value, mark_copy, NULL) : NULL;
}

static Value *mirror(const Value *value, const Value *other);

static Value *mirror_map(const Value *map, const Value *other)
{
    Value *marked = value_copy(map);
    for (guint i = 0; i < value_count(map); i++) {
        const char *key = value_key_at(map, i);
        value_map_take(marked, key, mirror(value_at(map, i), value_get(other, key)));
    }
    return marked;
}

static Value *mirror_all(const Value *value, const GPtrArray *others)
{
    if (others->len > MAX_COUNTERPARTS)
        return value_to_masked(value);
    Value *marked = value_ref(value);
    FOR_EACH (const Value, other, others)
        value_assign(&marked, mirror(marked, other));
    return marked;
}

/* An item with no sure counterpart could be a version of any other such item. */
static Value *mirror_list(const Value *list, const Value *other)
{
    g_auto(Pairing) pairing = pairing_new(other, list);
    g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
    for (guint i = 0; i < value_count(other); i++) {
        if (pairing.targets[i] == NO_MATCH && value_has_secret(value_at(other, i)))
            g_ptr_array_add(unpaired, (gpointer)value_at(other, i));
    }
    Value *marked = value_new_list();
    for (guint i = 0; i < value_count(list); i++) {
        guint source = pairing.sources[i];
        const Value *item = value_at(list, i);
        value_list_take(marked, source == NO_MATCH ? mirror_all(item, unpaired)
                                                   : mirror(item, value_at(other, source)));
    }
    return marked;
}

/* `value`, marked wherever `other` is. */
static Value *mirror(const Value *value, const Value *other)
{
    if (!value)
        return NULL;
    if (value_is_unset(value) || value_kind(value) == VALUE_UNKNOWN || value_is_secret(value) ||
        !value_has_secret(other))
        return value_ref(value);
    if (value_is_secret(other) || value_kind(value) != value_kind(other))
        return value_to_masked(value);
    return value_kind(value) == VALUE_MAP ? mirror_map(value, other) : mirror_list(value, other);
}

void conceal_versions(Value **versions, guint count)
{
    for (guint i = 0; i < count; i++)
        value_assign(&versions[i], conceal_copies(versions[i]));
    for (guint i = 0; i < count; i++) {
        for (guint other = 0; other < count; other++) {
            if (other != i)
                value_assign(&versions[i], mirror(versions[i], versions[other]));
        }
    }
}

char *conceal_label(const char *label)
{
    g_autofree char *masked = secrets_mask(label);
    return text_reveals(masked, 0) ? g_strdup(SECRET_MASK) : g_steal_pointer(&masked);
}

static gboolean holds_secret(const Value *value)
{
    return value_has_secret(value) || value_reveals(value, 0);
}

gboolean conceal_withholds(const Change *change)
{
    const Value *live = change->drifted ? change->live : NULL;
    return change->hidden || holds_secret(change->stored) || holds_secret(live) ||
           ((change->stored || live) && holds_secret(change->desired));
}

/* The whole property is marked, since inputs may spell the rest of a path in another way. */
Value *conceal_properties(const PlanResource *resource, const Value *value)
{
    g_autoptr(Value) concealed = conceal_copies(value);
    if (value_kind(value) != VALUE_MAP || value_is_secret(value))
        return g_steal_pointer(&concealed);

    Value *properties = value_copy(concealed);
    FOR_EACH (const Change, change, resource->changes) {
        const char *key = path_root(change->path);
        const Value *property = key ? value_get(properties, key) : NULL;
        if (property && !value_is_secret(property) && conceal_withholds(change))
            value_map_take(properties, key, value_to_masked(property));
    }
    return properties;
}
