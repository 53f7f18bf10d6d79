#include "provider/terraform/value/layout.h"

#include "base/path.h"

typedef struct {
    Value *layout;
    GString *path;
    TfTypes *types;
} Survey;

static void note(const Survey *survey, const TfShape *shape, const Value *value)
{
    GString *path = survey->path;
    if (!shape || !tf_shape_holds(shape, TF_SINGLE | TF_UNTYPED))
        return;
    if ((shape->traits & TF_SINGLE) && value_kind(value) != VALUE_LIST)
        value_map_take(survey->layout, path->str, value_new_bool(TRUE));

    g_autoptr(TfShape) actual = NULL;
    if (shape->kind == TF_DYNAMIC && !value_is_unset(value) && value_kind(value) != VALUE_UNKNOWN) {
        Value *type = tf_type_of(survey->types, value);
        shape = actual = tf_shape_from_type(type);
        value_map_take(survey->layout, path->str, type);
    }

    gsize length = path->len;
    for (guint i = 0; i < value_count(value); i++) {
        tf_path_append_item(path, value, i);
        note(survey, tf_shape_item(shape, value, i), value_at(value, i));
        g_string_truncate(path, length);
    }
}

Value *tf_layout_of(const TfShape *shape, const Value *state, TfTypes *types)
{
    g_autoptr(Value) layout = value_new_map();
    g_autoptr(GString) path = g_string_new(NULL);
    note(&(Survey){layout, path, types}, shape, state);
    return value_count(layout) ? g_steal_pointer(&layout) : NULL;
}

void tf_layout_add_types(const Value *layout, const Value *state, TfTypes *types)
{
    for (guint i = 0; i < value_count(layout); i++)
        if (!value_bool(value_at(layout, i)))
            tf_types_add(types, path_lookup(state, value_key_at(layout, i)), value_at(layout, i));
}

/* Takes `value`. */
static Value *wrap(Value *value, const Value *entry)
{
    if (!value_bool(entry)) {
        Value *pair = value_new_map();
        value_map_take(pair, "type", value_ref(entry));
        value_map_take(pair, "value", value);
        return pair;
    }
    Value *list = value_new_list();
    if (value_is_unset(value))
        value_unref(value);
    else
        value_list_take(list, value);
    return list;
}

static Value *restore(const Value *layout, GString *path, const Value *value)
{
    Value *restored = value_count(value) ? value_copy(value) : value_ref(value);
    gsize length = path->len;
    for (guint i = 0; i < value_count(value); i++) {
        tf_path_append_item(path, value, i);
        value_replace_at(restored, i, restore(layout, path, value_at(value, i)));
        g_string_truncate(path, length);
    }
    const Value *entry = value_get(layout, path->str);
    return entry ? wrap(restored, entry) : restored;
}

Value *tf_layout_restore(const Value *layout, const Value *state)
{
    g_autoptr(GString) path = g_string_new(NULL);
    return restore(layout, path, state);
}
