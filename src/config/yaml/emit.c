#include "config/yaml/emit.h"

#include <string.h>

/* Errs towards quotes, so that readers of YAML 1.1 see a string too. */
static gboolean can_be_bare(const char *text)
{
    static const char *const keywords[] = {"true", "false", "null", "yes", "no",
                                           "on",   "off",   "y",    "n",   NULL};
    gsize length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _-./:@+=${}");
    if (text[length] || !(g_ascii_isalpha(*text) || *text == '/' || *text == '$'))
        return FALSE;
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return !strchr(": ", text[length - 1]) && !strstr(text, ": ") &&
           !g_strv_contains(keywords, lower);
}

static void append_string(GString *text, const char *string)
{
    if (can_be_bare(string)) {
        g_string_append(text, string);
        return;
    }
    g_string_append_c(text, '"');
    for (const char *at = string; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_printf(text, "\\%c", *at);
        else if (character == '\n')
            g_string_append(text, "\\n");
        else if (character == ' ' ||
                 (g_unichar_isgraph(character) && !g_unichar_isspace(character)))
            g_string_append_unichar(text, character);
        else
            g_string_append_printf(text, character > 0xffff ? "\\U%08X" : "\\u%04X", character);
    }
    g_string_append_c(text, '"');
}

static void append_leaf(GString *text, const Value *value)
{
    ValueKind kind = value_kind(value);
    if (kind == VALUE_STRING) {
        append_string(text, value_string(value));
        return;
    }
    g_autofree char *scalar = value_scalar_text(value);
    const char *empty = kind == VALUE_MAP ? "{}" : kind == VALUE_LIST ? "[]" : "null";
    g_string_append(text, scalar ? scalar : empty);
}

static void start_line(GString *text, guint column)
{
    g_string_append_printf(text, "\n%*s", (int)column, "");
}

void yaml_append(GString *text, const Value *value, guint column)
{
    if (value_count(value) == 0)
        append_leaf(text, value);

    for (guint i = 0; i < value_count(value); i++) {
        const Value *item = value_at(value, i);
        if (i > 0)
            start_line(text, column);
        if (value_kind(value) == VALUE_LIST) {
            g_string_append(text, "- ");
        } else {
            append_string(text, value_key_at(value, i));
            g_string_append(text, value_count(item) ? ":" : ": ");
            if (value_count(item))
                start_line(text, column + 2);
        }
        yaml_append(text, item, column + 2);
    }
}
