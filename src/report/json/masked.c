#include "report/masked_json.h"

#include "base/secrets.h"
#include "report/conceal.h"

static json_t *encode_special(const Value *special, G_GNUC_UNUSED gpointer data,
                              G_GNUC_UNUSED GError **error)
{
    return json_pack("{sb}", value_is_secret(special) ? "secret" : "unknown", TRUE);
}

/* A key cannot be masked without perhaps merging it with another, so its whole map is. */
static Value *mark_secret_keys(const Value *value, G_GNUC_UNUSED gpointer data)
{
    for (guint i = 0; value_kind(value) == VALUE_MAP && i < value_count(value); i++) {
        if (secrets_appear_in(value_key_at(value, i)))
            return value_to_masked(value);
    }
    return NULL;
}

void masked_sides(const Value *const *sides, guint count, json_t **out_sides)
{
    g_autofree Value **versions = g_new(Value *, count);
    for (guint i = 0; i < count; i++)
        versions[i] = sides[i] ? value_rewrite(sides[i], mark_secret_keys, NULL) : NULL;
    conceal_versions(versions, count);
    for (guint i = 0; i < count; i++) {
        out_sides[i] = value_to_json(versions[i], encode_special, NULL, NULL);
        value_unref(versions[i]);
    }
}

json_t *masked_value(const Value *value)
{
    json_t *json = NULL;
    masked_sides(&value, 1, &json);
    return json;
}

json_t *masked_properties(const PlanResource *resource, const Value *properties)
{
    g_autoptr(Value) marked = value_rewrite(properties, mark_secret_keys, NULL);
    g_autoptr(Value) concealed = conceal_properties(resource, marked);
    return value_to_json(concealed, encode_special, NULL, NULL);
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

static Value *decode_special(const Value *value, gpointer stand_in)
{
    if (value_count(value) != 1)
        return NULL;
    if (value_bool(value_get(value, "unknown")))
        return value_new_unknown();
    if (!value_bool(value_get(value, "secret")))
        return NULL;
    g_autoptr(Value) number = value_new_int(GPOINTER_TO_INT(stand_in));
    return value_to_secret(number);
}

Value *masked_read(const Value *written, int stand_in)
{
    return value_rewrite(written, decode_special, GINT_TO_POINTER(stand_in));
}
