#include "config/yaml/scalar.h"

#include <math.h>
#include <yaml.h>

Value *number_parse(const char *text)
{
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return NULL;
    gint64 integer = 0;
    if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return value_new_int(integer);
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    return *end || !isfinite(number) ? NULL : value_new_number(number);
}

Value *scalar_from_bare(const char *text)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const truths[] = {"true", "True", "TRUE", NULL};
    static const char *const untruths[] = {"false", "False", "FALSE", NULL};
    if (g_strv_contains(nulls, text))
        return value_new_null();
    if (g_strv_contains(truths, text) || g_strv_contains(untruths, text))
        return value_new_bool(g_strv_contains(truths, text));

    g_autoptr(Value) number = number_parse(text);
    g_autofree char *canonical = number ? value_scalar_text(number) : NULL;
    return g_strcmp0(canonical, text) == 0 ? g_steal_pointer(&number) : value_new_string(text);
}

Value *scalar_from_tagged(const char *tag, const char *text)
{
    if (g_str_equal(tag, YAML_STR_TAG) || g_str_equal(tag, "!"))
        return value_new_string(text);
    if (g_str_equal(tag, YAML_INT_TAG) || g_str_equal(tag, YAML_FLOAT_TAG))
        return number_parse(text);
    g_autoptr(Value) value = scalar_from_bare(text);
    gboolean fits = (g_str_equal(tag, YAML_BOOL_TAG) && value_kind(value) == VALUE_BOOL) ||
                    (g_str_equal(tag, YAML_NULL_TAG) && value_kind(value) == VALUE_NULL);
    return fits ? g_steal_pointer(&value) : NULL;
}
