#include "provider/terraform/layout.h"

#include "provider/terraform/wire.h"

#define BLOCK "block"
#define UNTYPED "untyped"

static void note(Value *layout, GString *path, const TfShape *shape, const Value *value)
{
    if (!shape || !tf_shape_holds(shape, TF_SINGLE | TF_UNTYPED))
        return;
    if ((shape->traits & TF_SINGLE) && value_kind(value) != VALUE_LIST)
        value_map_take(layout, path->str, value_new_string(BLOCK));
    if (shape->kind == TF_DYNAMIC && !value_is_unset(value))
        value_map_take(layout, path->str, value_new_string(UNTYPED));

    gsize length = path->len;
    for (guint i = 0; i < value_count(value); i++) {
        tf_path_append_item(path, value, i);
        note(layout, path, tf_shape_item(shape, value, i), value_at(value, i));
        g_string_truncate(path, length);
    }
}

Value *tf_layout_of(const TfShape *shape, const Value *state)
{
    g_autoptr(Value) layout = value_new_map();
    g_autoptr(GString) path = g_string_new(NULL);
    note(layout, path, shape, state);
    return value_count(layout) ? g_steal_pointer(&layout) : NULL;
}

static Value *with_type(const Value *value)
{
    Value *pair = value_new_map();
    value_map_take(pair, "type", tf_type_of(value));
    value_map_take(pair, "value", value_ref(value));
    return pair;
}

static Value *restore(const Value *layout, GString *path, const Value *value)
{
    const char *kind = value_string(value_get(layout, path->str));
    if (g_strcmp0(kind, UNTYPED) == 0)
        return with_type(value);

    g_autoptr(Value) restored = value_count(value) ? value_copy(value) : value_ref(value);
    gsize length = path->len;
    for (guint i = 0; i < value_count(value); i++) {
        tf_path_append_item(path, value, i);
        Value *item = restore(layout, path, value_at(value, i));
        g_string_truncate(path, length);
        if (value_kind(value) == VALUE_MAP)
            value_map_take(restored, value_key_at(value, i), item);
        else
            value_list_replace(restored, i, item);
    }
    if (!kind)
        return g_steal_pointer(&restored);
    Value *list = value_new_list();
    if (!value_is_unset(restored))
        value_list_take(list, g_steal_pointer(&restored));
    return list;
}

Value *tf_layout_restore(const Value *layout, const Value *state)
{
    g_autoptr(GString) path = g_string_new(NULL);
    return restore(layout, path, state);
}
