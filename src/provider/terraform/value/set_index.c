#include "provider/terraform/value/set_index.h"

struct TfSetIndex {
    Value *mask;        /* Shaped like an item, and true at each part that is hashed. */
    GHashTable *groups; /* A hash to a GQueue of items. */
};

static Value *containers_in(const Value *list)
{
    Value *containers = value_new_list();
    for (guint i = 0; i < value_count(list); i++)
        if (value_is_container(value_at(list, i)))
            value_list_take(containers, value_ref(value_at(list, i)));
    return containers;
}

/* What each of `wholes` has in the place of the item `index` of `model`; NULL if any lacks it. */
static Value *counterparts(const Value *wholes, const Value *model, guint index)
{
    g_autoptr(Value) parts = value_new_list();
    for (guint i = 0; i < value_count(wholes); i++) {
        const Value *whole = value_at(wholes, i);
        const Value *part = tf_counterpart(whole, model, index);
        if (!part || value_kind(whole) != value_kind(model))
            return NULL;
        value_list_take(parts, value_ref(part));
    }
    return g_steal_pointer(&parts);
}

static gboolean are_exact(const TfShape *shape, const Value *sought, TfExactTest is_exact)
{
    for (guint i = 0; i < value_count(sought); i++)
        if (!is_exact(shape, value_at(sought, i)))
            return FALSE;
    return TRUE;
}

/* `items` and `sought` list what the two sets have at one place in their items. */
static Value *mask_new(const TfShape *shape, const Value *items, const Value *sought,
                       TfExactTest is_exact)
{
    if (!items || !sought)
        return value_new_null();
    if (are_exact(shape, sought, is_exact))
        return value_new_bool(TRUE);
    const Value *model = value_at(sought, 0);
    /* The items of an inner set have no fixed places. */
    if (shape && shape->kind == TF_SET && value_kind(model) == VALUE_LIST)
        return value_new_null();

    Value *mask = value_kind(model) == VALUE_MAP ? value_new_map() : value_new_list();
    for (guint i = 0; i < value_count(model); i++) {
        g_autoptr(Value) item_parts = counterparts(items, model, i);
        g_autoptr(Value) sought_parts = counterparts(sought, model, i);
        value_add(mask, value_key_at(model, i),
                  mask_new(tf_shape_item(shape, model, i), item_parts, sought_parts, is_exact));
    }
    return mask;
}

static guint hash_through(const Value *mask, const Value *value)
{
    guint hash = value_bool(mask) ? value_hash(value) : 0;
    for (guint i = 0; i < value_count(mask); i++)
        hash = hash * 31 + hash_through(value_at(mask, i), tf_counterpart(value, mask, i));
    return hash;
}

GQueue *tf_set_index_candidates(TfSetIndex *index, const Value *item)
{
    gpointer key = GUINT_TO_POINTER(value_is_container(item) ? hash_through(index->mask, item)
                                                             : value_hash(item));
    GQueue *group = g_hash_table_lookup(index->groups, key);
    if (!group) {
        group = g_queue_new();
        g_hash_table_insert(index->groups, key, group);
    }
    return group;
}

TfSetIndex *tf_set_index_new(const TfShape *element, const Value *items, const Value *sought,
                             TfExactTest is_exact)
{
    g_autoptr(Value) item_containers = containers_in(items);
    g_autoptr(Value) sought_containers = containers_in(sought);
    TfSetIndex *index = g_new(TfSetIndex, 1);
    index->mask = mask_new(element, item_containers, sought_containers, is_exact);
    index->groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < value_count(items); i++)
        g_queue_push_tail(tf_set_index_candidates(index, value_at(items, i)),
                          (gpointer)value_at(items, i));
    return index;
}

void tf_set_index_free(TfSetIndex *index)
{
    g_hash_table_unref(index->groups);
    value_unref(index->mask);
    g_free(index);
}
