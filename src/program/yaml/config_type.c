#include "program/yaml/config_type.h"

#include "base/error.h"
#include "base/value_json.h"
#include "config/yaml/scalar.h"

#include <string.h>

#define LIST_PREFIX "list<"

const char *const config_type_names[] = {"string", "number", "integer", "int", "boolean",
                                         "bool",   "object", "array",   NULL};

gboolean config_type_parse(ConfigType *type, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    char *inner = lower;
    while (g_str_has_prefix(inner, LIST_PREFIX) && g_str_has_suffix(inner, ">")) {
        inner[strlen(inner) - 1] = '\0';
        inner += strlen(LIST_PREFIX);
        type->lists++;
    }
    if (!g_strv_contains(config_type_names, inner))
        return FALSE;

    type->whole = g_str_has_prefix(inner, "int");
    type->lists += g_str_equal(inner, "array");
    type->kind = type->whole || g_str_equal(inner, "number") ? VALUE_NUMBER
                 : g_str_has_prefix(inner, "bool")           ? VALUE_BOOL
                 : g_str_equal(inner, "string")              ? VALUE_STRING
                 : g_str_equal(inner, "object")              ? VALUE_MAP
                                                             : VALUE_ABSENT;
    return TRUE;
}

/* `value` as `kind` if it can be read so; otherwise anything else. */
static Value *read_as(ValueKind kind, const Value *value)
{
    g_autofree char *text = value_scalar_text(value);
    if (!text || value_kind(value) == kind)
        return value_ref(value);
    if (kind == VALUE_STRING)
        return value_new_string(text);
    return kind == VALUE_NUMBER ? number_parse(text) : value_parse(text, NULL);
}

static Value *convert_items(ConfigType item_type, const Value *list, GError **error)
{
    g_autoptr(Value) converted = value_new_list();
    for (guint i = 0; i < value_count(list); i++) {
        Value *item = config_type_convert(item_type, value_at(list, i), error);
        if (!item) {
            g_prefix_error(error, "item %u ", i);
            return NULL;
        }
        value_list_take(converted, item);
    }
    return g_steal_pointer(&converted);
}

Value *config_type_convert(ConfigType type, const Value *value, GError **error)
{
    g_autoptr(Value) marked = type.secret ? value_to_secret(value) : value_ref(value);
    ValueKind kind = type.lists ? VALUE_LIST : type.kind;
    if (kind == VALUE_ABSENT || value_kind(value) == VALUE_UNKNOWN)
        return g_steal_pointer(&marked);

    g_autoptr(Value) converted = read_as(kind, value);
    gboolean whole = type.whole && !type.lists;
    if (value_kind(converted) != kind || (whole && !value_is_int(converted))) {
        g_autofree char *found = value_brief(marked);
        fail(error, "must be %s, not %s", whole ? "an integer" : value_kind_name(kind), found);
        return NULL;
    }
    if (value_is_secret(marked))
        value_assign(&converted, value_to_secret(converted));
    if (type.lists-- > 0)
        value_assign(&converted, convert_items(type, converted, error));
    return converted && value_is_secret(marked) ? value_to_secret(converted) : value_ref(converted);
}
