#include "resource/special.h"

#include "base/intern.h"

Value *properties_without_code(const Value *properties)
{
    if (!value_get(properties, DYNAMIC_CODE))
        return value_ref(properties);
    Value *rest = value_copy(properties);
    value_map_take(rest, DYNAMIC_CODE, NULL);
    return rest;
}

gboolean special_is(const Value *value, const char *signature)
{
    return g_strcmp0(value_string(value_get(value, SIGNATURE_KEY)), signature) == 0;
}

Value *reference_new(const char *urn, const Value *id)
{
    Value *reference = value_new_map();
    value_map_take(reference, SIGNATURE_KEY, value_new_string(SIGNATURE_REFERENCE));
    value_map_take(reference, "id", value_ref(id));
    value_map_take(reference, "urn", value_new_string(urn));
    return reference;
}

const char *reference_urn(const Value *value)
{
    if (!special_is(value, SIGNATURE_REFERENCE))
        return NULL;
    return intern(value_string(value_get(value, "urn")));
}

static Value *flatten_reference(const Value *value, G_GNUC_UNUSED gpointer data)
{
    if (!reference_urn(value))
        return NULL;
    const Value *id = value_get(value, "id");
    return value_ref(id ? id : value_get(value, "urn"));
}

Value *references_flatten(const Value *value)
{
    return value_rewrite(value, flatten_reference, NULL);
}
