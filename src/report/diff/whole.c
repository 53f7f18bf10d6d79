#include "report/diff/whole.h"

#include "base/each.h"
#include "base/secrets.h"
#include "report/conceal.h"
#include "report/diff/embedded.h"
#include "report/diff/words.h"
#include "resource/special.h"
#include "resource/urn.h"

enum {
    INLINE_WIDTH = 48, /* The most columns for a list or a document that stays on one line. */
    HASH_DIGITS = 8,
};

static const char *special_name(const Value *value)
{
    if (special_is(value, SIGNATURE_ASSET))
        return "asset";
    if (special_is(value, SIGNATURE_ARCHIVE))
        return "archive";
    return special_is(value, SIGNATURE_REFERENCE) ? "resource" : NULL;
}

gboolean is_structure(const Value *value)
{
    if (value_is_secret(value))
        return FALSE;
    return value_kind(value) == VALUE_LIST ||
           (value_kind(value) == VALUE_MAP && !special_name(value));
}

const Value *special_content(const Value *value)
{
    if (value_is_secret(value) || !special_name(value))
        return NULL;
    const Value *text = value_get(value, "text");
    const Value *content = text ? text : value_get(value, "assets");
    return value_is_unset(content) ? NULL : content;
}

GPtrArray *text_lines(const char *text)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        const char *end = strchrnul(text, '\n');
        g_ptr_array_add(lines, g_strndup(text, end - text));
        text = *end ? end + 1 : end;
    }
    return lines;
}

char *item_label(const Value *container, guint index)
{
    if (value_kind(container) == VALUE_LIST)
        return g_strdup_printf("[%u]", index);
    g_autofree char *key = conceal_label(value_key_at(container, index));
    return words_spell(key, *key && !strpbrk(key, " \t\r\"") ? TEXT_LINE : TEXT_QUOTED);
}

static void add_scalar(Styled *out, const Value *value, Role role)
{
    g_autofree char *text = value_scalar_text(value);
    if (value_kind(value) == VALUE_STRING) {
        g_autofree char *quoted = words_spell(text, TEXT_QUOTED);
        styled_add(out, role, quoted);
    } else {
        styled_add(out, role, text ? text : "null");
    }
}

static void add_special(Styled *out, const Value *value, Role role)
{
    styled_add(out, ROLE_TYPE, special_name(value));
    /* Even the hash of a secret would let it be guessed. */
    if (value_has_secret(value)) {
        styled_add(out, ROLE_SECRET, " " SECRET_MASK);
        return;
    }
    const char *urn = reference_urn(value);
    if (urn)
        styled_addf(out, role, " %s", urn_name(urn));
    static const char *const FIELDS[] = {"id", "path", "uri"};
    for (guint i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        if (value_is_unset(value_get(value, FIELDS[i])))
            continue;
        styled_add(out, role, " ");
        whole_inline(out, value_get(value, FIELDS[i]), role);
    }
    const char *hash = value_string(value_get(value, "hash"));
    if (hash && *hash)
        styled_addf(out, role, " #%.*s", HASH_DIGITS, hash);
}

gboolean is_long_text(const Value *value)
{
    const char *text = value_is_secret(value) ? NULL : value_string(value);
    const char *newline = text ? strchr(text, '\n') : NULL;
    return newline && newline[1] != '\0';
}

static gboolean add_short_list(Styled *out, const Value *list, Role role)
{
    g_autoptr(Styled) items = styled_new();
    const Line *line = styled_line(items, 0);
    for (guint i = 0; i < value_count(list); i++) {
        styled_add(items, role, i > 0 ? ", " : "[");
        const Value *item = value_at(list, i);
        if (is_structure(item) || !whole_inline(items, item, role) ||
            line_width(line) > INLINE_WIDTH)
            return FALSE;
    }
    styled_add(items, role, "]");
    line_append(out, items);
    return TRUE;
}

gboolean whole_inline(Styled *out, const Value *value, Role role)
{
    if (!value)
        styled_add(out, ROLE_MUTED, "(absent)");
    else if (value_kind(value) == VALUE_UNKNOWN)
        styled_add(out, ROLE_UNKNOWN, "(unknown)");
    else if (value_is_secret(value))
        styled_add(out, ROLE_SECRET, SECRET_MASK);
    else if (is_long_text(value) || special_content(value))
        return FALSE;
    else if (special_name(value))
        add_special(out, value, role);
    else if (!is_structure(value))
        add_scalar(out, value, role);
    else if (value_count(value) == 0)
        styled_add(out, role, value_kind(value) == VALUE_MAP ? "{}" : "[]");
    else
        return value_kind(value) == VALUE_LIST && add_short_list(out, value, role);
    return TRUE;
}

/* JSON that is too long to read on one line. YAML is readable as it is. */
static Value *long_json(const Value *value, const char **out_format)
{
    const char *text = value_is_secret(value) ? NULL : value_string(value);
    if (!text || strlen(text) <= INLINE_WIDTH || is_long_text(value))
        return NULL;
    return embedded_parse(text, out_format);
}

static gboolean add_on_one_line(Styled *out, const Value *value, const Place *place, Sign sign)
{
    g_autoptr(Styled) text = styled_new();
    styled_line(text, 0);
    if (!whole_inline(text, value, sign_role(sign)))
        return FALSE;
    line_begin_entry(out, place, sign);
    line_append(out, text);
    line_annotate(out, place, NULL);
    return TRUE;
}

void whole_line(Styled *out, guint indent, Sign sign, const char *line)
{
    g_autofree char *spelt = words_spell(line, TEXT_LINE);
    line_begin(out, indent, sign, NULL);
    styled_add(out, sign_role(sign), spelt);
}

static void add_text(Styled *out, const char *text, guint indent, Sign sign)
{
    g_autoptr(GPtrArray) lines = text_lines(text);
    FOR_EACH (const char, line, lines)
        whole_line(out, indent, sign, line);
}

void whole_render(Styled *out, const Value *value, const Place *place, Sign sign)
{
    Place inner = *place;
    g_autoptr(Value) document = long_json(value, &inner.format);
    if (!document && special_content(value))
        inner.format = special_name(value);
    if (document || special_content(value)) {
        whole_render(out, document ? document : special_content(value), &inner, sign);
        return;
    }
    if (add_on_one_line(out, value, place, sign))
        return;

    guint indent = place->indent;
    if (place->label) {
        line_begin(out, indent, sign, place->label);
        line_annotate(out, place, NULL);
        indent += INDENT_STEP;
    }
    if (is_long_text(value))
        add_text(out, value_string(value), indent, sign);
    for (guint i = 0; i < value_count(value); i++) {
        g_autofree char *label = item_label(value, i);
        whole_render(out, value_at(value, i), &(Place){.indent = indent, .label = label}, sign);
    }
}
