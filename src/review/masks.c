#include "review/masks.h"

#include "base/secrets.h"
#include "review/fields.h"

typedef struct {
    gboolean (*marks)(const Value *mask);
    Value *(*mark)(const Value *value);
} Marker;

/* NULL if the mask changes nothing, which is by far the usual case. */
static Value *apply(const Value *value, const Value *mask, const Marker *marker)
{
    if (marker->marks(mask))
        return marker->mark(value);
    Value *result = NULL;
    FOR_EACH_VALUE (part, value_kind(value) == value_kind(mask) ? mask : NULL) {
        const char *key = value_key_at(mask, part_index);
        const Value *child = key ? value_get(value, key) : value_at(value, part_index);
        Value *marked = key || child ? apply(child, part, marker) : NULL;
        if (!marked)
            continue;
        result = result ? result : value_copy(value);
        if (key)
            value_map_take(result, key, marked);
        else
            value_replace_at(result, part_index, marked);
    }
    return result;
}

static void apply_in_place(Value **value, const Value *mask, const Marker *marker)
{
    Value *marked = apply(*value, mask, marker);
    if (marked)
        value_assign(value, marked);
}

static Value *make_unknown(G_GNUC_UNUSED const Value *value)
{
    return value_new_unknown();
}

void mask_unknowns(Value **value, const Value *mask)
{
    apply_in_place(value, mask, &(Marker){value_bool, make_unknown});
}

static Value *make_secret(const Value *value)
{
    if (value_is_unset(value) || value_kind(value) == VALUE_UNKNOWN || value_is_secret(value))
        return NULL;
    g_autofree char *digits = value_kind(value) == VALUE_NUMBER ? value_scalar_text(value) : NULL;
    if (digits)
        secrets_remember(digits);
    return value_to_secret(value);
}

void mask_secrets(Value **value, const Value *mask)
{
    apply_in_place(value, mask, &(Marker){value_bool, make_secret});
}

void mask_like(Value **value, const Value *other)
{
    apply_in_place(value, other, &(Marker){value_is_secret, make_secret});
}
