#include "report/json/masked.h"

#include "base/secrets.h"

json_t *masked_secret(void)
{
    return json_pack("{sb}", "secret", TRUE);
}

static json_t *encode_special(const Value *special, G_GNUC_UNUSED gpointer data,
                              G_GNUC_UNUSED GError **error)
{
    return value_is_secret(special) ? masked_secret() : json_pack("{sb}", "unknown", TRUE);
}

static gboolean has_secret_key(const Value *value)
{
    for (guint i = 0; value_kind(value) == VALUE_MAP && i < value_count(value); i++) {
        if (secrets_appear_in(value_key_at(value, i)))
            return TRUE;
    }
    return FALSE;
}

static Value *mark_secret_keys(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return has_secret_key(value) ? value_to_secret(value) : NULL;
}

static Value *mark(const Value *value)
{
    if (!value)
        return NULL;
    g_autoptr(Value) marked = secrets_mark_copies(value);
    return value_rewrite(marked, mark_secret_keys, NULL);
}

json_t *masked_value(const Value *value)
{
    g_autoptr(Value) marked = mark(value);
    return value_to_json(marked, encode_special, NULL, NULL);
}

/* Hides the parts of `json` that are secret in `other`, and returns what stands in its place.
 * A list's items may have moved, so a secret among them hides the whole list. */
static json_t *hide_like(json_t *json, const Value *other)
{
    if (!value_has_secret(other))
        return json_incref(json);
    if (!json_is_object(json) || value_kind(other) != VALUE_MAP || value_is_secret(other))
        return masked_secret();
    for (guint i = 0; i < value_count(other); i++) {
        json_t *item = json_object_get(json, value_key_at(other, i));
        if (item)
            json_object_set_new(json, value_key_at(other, i), hide_like(item, value_at(other, i)));
    }
    return json_incref(json);
}

void masked_sides(const Value *const *sides, guint count, json_t **out_sides)
{
    for (guint i = 0; i < count; i++)
        out_sides[i] = masked_value(sides[i]);
    for (guint i = 0; i < count; i++) {
        g_autoptr(Value) other = mark(sides[i]);
        for (guint j = 0; j < count; j++) {
            if (j == i || !sides[j] || value_kind(sides[j]) == VALUE_UNKNOWN)
                continue;
            g_autoptr(json_t) before = out_sides[j];
            out_sides[j] = hide_like(before, other);
        }
    }
}

json_t *plain_text(const char *text)
{
    if (!text)
        return json_null();
    if (g_utf8_validate(text, -1, NULL))
        return json_string_nocheck(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *masked_text(const char *text)
{
    g_autofree char *masked = text ? secrets_mask(text) : NULL;
    return plain_text(masked);
}

static Value *decode_special(json_t *object, gpointer data, G_GNUC_UNUSED GError **error)
{
    if (json_object_size(object) != 1)
        return NULL;
    if (json_is_true(json_object_get(object, "unknown")))
        return value_new_unknown();
    if (!json_is_true(json_object_get(object, "secret")))
        return NULL;
    g_autoptr(Value) stand_in = value_new_int(GPOINTER_TO_INT(data));
    return value_to_secret(stand_in);
}

Value *masked_read(json_t *json, int stand_in, GError **error)
{
    return value_from_json(json, decode_special, GINT_TO_POINTER(stand_in), error);
}
