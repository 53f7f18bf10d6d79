#include "provider/terraform/value/marks.h"

static Value *mark_sensitive(const TfShape *shape, const Value *value, gpointer data)
{
    const guint secret = TF_SENSITIVE | TF_WRITE_ONLY;
    if (!tf_shape_holds(shape, secret) || value_is_unset(value))
        return value_ref(value);
    /* A string in place of a structure is JSON, with a secret somewhere in it. */
    if ((shape->traits & secret) || value_string(value))
        return value_to_secret(value);
    return tf_shape_rewrite_items(shape, value, mark_sensitive, data);
}

Value *tf_mark_sensitive(const TfShape *shape, const Value *value)
{
    return mark_sensitive(shape, value, NULL);
}

static Value *carry_marks(const Value *target, const Value *source);

/* All that carry_marks() reads of a source: where its secrets are, and the lists that hold any. */
static Value *outline(const Value *source, G_GNUC_UNUSED gpointer data)
{
    if (value_is_secret(source) || !value_has_secret(source))
        return value_new_bool(value_is_secret(source));
    return value_kind(source) == VALUE_LIST ? value_ref(source) : NULL;
}

/* An item that is no longer in its place may have moved to any other. Those with the same outline
 * would mark the same parts, so one stands for them all. */
static void carry_item_marks(Value *list, const Value *items)
{
    g_autoptr(GHashTable) moved = g_hash_table_new_full(
        (GHashFunc)value_hash, (GEqualFunc)value_identical, (GDestroyNotify)value_unref, NULL);
    for (guint i = 0; i < value_count(items); i++) {
        const Value *item = value_at(items, i);
        if (!value_has_secret(item))
            continue;
        if (value_equal(value_at(list, i), item))
            value_replace_at(list, i, carry_marks(value_at(list, i), item));
        else if (g_hash_table_add(moved, value_rewrite(item, outline, NULL)))
            for (guint place = 0; place < value_count(list); place++)
                value_replace_at(list, place, carry_marks(value_at(list, place), item));
    }
}

static Value *carry_marks(const Value *target, const Value *source)
{
    if (value_is_unset(target) || value_is_secret(target) || !value_has_secret(source))
        return value_ref(target);
    if (value_is_secret(source) || value_kind(target) != value_kind(source))
        return value_to_secret(target);

    Value *marked = value_copy(target);
    if (value_kind(source) == VALUE_LIST) {
        carry_item_marks(marked, source);
        return marked;
    }
    for (guint i = 0; i < value_count(source); i++) {
        const char *key = value_key_at(source, i);
        value_map_take(marked, key, carry_marks(value_get(target, key), value_at(source, i)));
    }
    return marked;
}

Value *tf_mark_state(const TfShape *shape, const Value *state, const Value *source)
{
    g_autoptr(Value) marked = tf_mark_sensitive(shape, state);
    return carry_marks(marked, source);
}

static Value *drop_write_only(const TfShape *shape, const Value *value, gpointer data)
{
    if (shape->traits & TF_WRITE_ONLY)
        return NULL;
    if (!tf_shape_holds(shape, TF_WRITE_ONLY))
        return value_ref(value);
    return tf_shape_rewrite_items(shape, value, drop_write_only, data);
}

Value *tf_drop_write_only(const TfShape *shape, const Value *value)
{
    return drop_write_only(shape, value, NULL);
}
