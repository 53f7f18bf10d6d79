/* The parts of value.h that walk whole values, and need only their public face. */
#include "base/value.h"

static gboolean any_part(const Value *value, gboolean (*test)(const Value *))
{
    if (test(value))
        return TRUE;
    for (guint i = 0; i < value_count(value); i++)
        if (any_part(value_at(value, i), test))
            return TRUE;
    return FALSE;
}

static gboolean is_unknown(const Value *value)
{
    return value_kind(value) == VALUE_UNKNOWN;
}

gboolean value_has_secret(const Value *value)
{
    return any_part(value, value_is_secret);
}

gboolean value_has_unknown(const Value *value)
{
    return any_part(value, is_unknown);
}

/* Whether the two are alike on top, and `items_match` holds for each pair of items. */
static gboolean match(const Value *a, const Value *b,
                      gboolean (*items_match)(const Value *, const Value *))
{
    if (a == b)
        return TRUE;
    if (value_kind(a) != value_kind(b) || value_count(a) != value_count(b))
        return FALSE;

    switch (value_kind(a)) {
    case VALUE_BOOL:
        return value_bool(a) == value_bool(b);
    case VALUE_NUMBER:
        return value_is_int(a) && value_is_int(b) ? value_int(a) == value_int(b)
                                                  : value_number(a) == value_number(b);
    case VALUE_STRING:
        return g_str_equal(value_string(a), value_string(b));
    default:
        for (guint i = 0; i < value_count(a); i++)
            if (value_key_at(a, i) != value_key_at(b, i) ||
                !items_match(value_at(a, i), value_at(b, i)))
                return FALSE;
        return TRUE;
    }
}

gboolean value_equal(const Value *a, const Value *b)
{
    return match(a, b, value_equal);
}

gboolean value_identical(const Value *a, const Value *b)
{
    return value_is_secret(a) == value_is_secret(b) && match(a, b, value_identical);
}

gboolean value_fulfils(const Value *actual, const Value *predicted)
{
    return is_unknown(predicted) || match(actual, predicted, value_fulfils);
}

guint value_hash(const Value *value)
{
    double number = value_number(value);
    const char *text = value_string(value);
    guint hash = value_kind(value) + value_bool(value) + g_double_hash(&number);
    if (text)
        hash += g_str_hash(text);
    for (guint i = 0; i < value_count(value); i++)
        hash = hash * 31 + g_direct_hash(value_key_at(value, i)) + value_hash(value_at(value, i));
    return hash;
}

Value *value_rewrite(const Value *value, ValueRewrite rewrite, gpointer data)
{
    Value *result = value ? rewrite(value, data) : NULL;
    if (result)
        return result;

    for (guint i = 0; i < value_count(value); i++) {
        g_autoptr(Value) item = value_rewrite(value_at(value, i), rewrite, data);
        if (item == value_at(value, i))
            continue;
        if (!result)
            result = value_copy(value);
        value_replace_at(result, i, g_steal_pointer(&item));
    }
    return result ? result : value_ref(value);
}

Value *value_merge(const Value *under, const Value *over)
{
    Value *merged = value_kind(under) == VALUE_MAP ? value_copy(under) : value_new_map();
    for (guint i = 0; value_key_at(over, i); i++)
        value_map_take(merged, value_key_at(over, i), value_ref(value_at(over, i)));
    return merged;
}
