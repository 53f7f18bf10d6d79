#include "base/value_json.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"

#include <math.h>

#define BRIEF_CHARACTERS 60

static json_t *container_to_json(const Value *value, ValueEncoder encode, gpointer data,
                                 GError **error)
{
    g_autoptr(json_t) json = value_kind(value) == VALUE_MAP ? json_object() : json_array();
    for (guint i = 0; i < value_count(value); i++) {
        json_t *item = value_to_json(value_at(value, i), encode, data, error);
        if (!item)
            return NULL;
        if (json_is_object(json))
            json_object_set_new_nocheck(json, value_key_at(value, i), item);
        else
            json_array_append_new(json, item);
    }
    return g_steal_pointer(&json);
}

static json_t *string_to_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *value_to_json(const Value *value, ValueEncoder encode, gpointer data, GError **error)
{
    if (encode && (value_is_secret(value) || value_kind(value) == VALUE_UNKNOWN))
        return encode(value, data, error);

    switch (value_kind(value)) {
    case VALUE_BOOL:
        return json_boolean(value_bool(value));
    case VALUE_NUMBER:
        if (value_is_int(value))
            return json_integer(value_int(value));
        return isfinite(value_number(value)) ? json_real(value_number(value)) : json_null();
    case VALUE_STRING:
        return string_to_json(value_string(value));
    case VALUE_LIST:
    case VALUE_MAP:
        return container_to_json(value, encode, data, error);
    default:
        return json_null();
    }
}

typedef struct {
    ValueDecoder decode;
    gpointer data;
    GError *error;
} Reader;

static Value *read_value(Reader *reader, json_t *json, guint depth);

static Value *read_list(Reader *reader, json_t *json, guint depth)
{
    g_autoptr(Value) list = value_new_list();
    for (size_t i = 0; i < json_array_size(json); i++) {
        Value *item = read_value(reader, json_array_get(json, i), depth + 1);
        if (!item)
            return NULL;
        value_list_take(list, item);
    }
    return g_steal_pointer(&list);
}

static Value *read_map(Reader *reader, json_t *json, guint depth)
{
    Value *special = reader->decode ? reader->decode(json, reader->data, &reader->error) : NULL;
    if (special || reader->error)
        return special;

    g_autoptr(Value) map = value_new_map();
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (json, key, member) {
        Value *item = read_value(reader, member, depth + 1);
        if (!item)
            return NULL;
        value_map_take(map, key, item);
    }
    return g_steal_pointer(&map);
}

static Value *read_value(Reader *reader, json_t *json, guint depth)
{
    if (depth > VALUE_MAX_DEPTH) {
        fail(&reader->error, "a value is nested more than %d deep", VALUE_MAX_DEPTH);
        return NULL;
    }
    switch (json ? json_typeof(json) : JSON_NULL) {
    case JSON_OBJECT:
        return read_map(reader, json, depth);
    case JSON_ARRAY:
        return read_list(reader, json, depth);
    case JSON_STRING:
        return value_new_string(json_string_value(json));
    case JSON_INTEGER:
        return value_new_int(json_integer_value(json));
    case JSON_REAL:
        return value_new_number(json_real_value(json));
    case JSON_NULL:
        return value_new_null();
    default:
        return value_new_bool(json_is_true(json));
    }
}

Value *value_from_json(json_t *json, ValueDecoder decode, gpointer data, GError **error)
{
    Reader reader = {.decode = decode, .data = data};
    Value *value = read_value(&reader, json, 0);
    if (!value)
        g_propagate_error(error, reader.error);
    return value;
}

char *value_dump(const Value *value)
{
    char *scalar = value_kind(value) == VALUE_NUMBER ? value_scalar_text(value) : NULL;
    if (scalar)
        return scalar;
    g_autoptr(json_t) json = value_to_json(value, NULL, NULL, NULL);
    return json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
}

char *value_digest(const Value *value)
{
    g_autofree char *text = value_dump(value);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

Value *value_parse(const char *json_text, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) json = json_loads(json_text, JSON_DECODE_ANY, &problem);
    if (!json) {
        /* jansson's own message quotes the text, which may be secret. */
        fail(error, "invalid JSON at line %d, column %d", problem.line, problem.column);
        return NULL;
    }
    return value_from_json(json, NULL, NULL, error);
}

static char *brief_string(const char *text)
{
    g_autofree char *masked = secrets_mask(text);
    g_autofree char *valid = g_utf8_make_valid(masked, -1);
    gboolean is_long = g_utf8_strlen(valid, -1) > BRIEF_CHARACTERS;
    if (is_long)
        *g_utf8_offset_to_pointer(valid, BRIEF_CHARACTERS) = '\0';
    g_autoptr(Value) shown = value_new_string(valid);
    g_autofree char *quoted = value_dump(shown);
    return g_strconcat(quoted, is_long ? "…" : "", NULL);
}

char *value_brief(const Value *value)
{
    guint count = value_count(value);
    if (value_is_secret(value))
        return g_strdup(SECRET_MASK);

    switch (value_kind(value)) {
    case VALUE_ABSENT:
        return g_strdup("(absent)");
    case VALUE_UNKNOWN:
        return g_strdup("(unknown)");
    case VALUE_STRING:
        return brief_string(value_string(value));
    case VALUE_LIST:
        return g_strdup_printf("[%u item%s]", count, text_plural(count));
    case VALUE_MAP:
        return g_strdup_printf("{%u key%s}", count, text_plural(count));
    default:
        return value_dump(value);
    }
}
