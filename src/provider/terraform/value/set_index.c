#include "provider/terraform/value/set_index.h"

#include "base/each.h"

struct TfSetIndex {
    GPtrArray *names;   /* Of the members that must agree. */
    GHashTable *groups; /* A hash to a GQueue of items. */
};

static guint hash_of(const TfSetIndex *index, const Value *item)
{
    if (value_kind(item) != VALUE_MAP && value_kind(item) != VALUE_LIST)
        return value_hash(item);
    guint hash = 0;
    FOR_EACH (const char, name, index->names)
        hash = hash * 31 + value_hash(value_get(item, name));
    return hash;
}

GQueue *tf_set_index_candidates(TfSetIndex *index, const Value *item)
{
    gpointer key = GUINT_TO_POINTER(hash_of(index, item));
    GQueue *group = g_hash_table_lookup(index->groups, key);
    if (!group) {
        group = g_queue_new();
        g_hash_table_insert(index->groups, key, group);
    }
    return group;
}

TfSetIndex *tf_set_index_new(const TfShape *element, const Value *items, TfMemberTest must_agree,
                             gconstpointer data)
{
    TfSetIndex *index = g_new(TfSetIndex, 1);
    index->names = g_ptr_array_new();
    index->groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    FOR_EACH (const TfShape, member, element->members)
        if (member->name && must_agree(member, data))
            g_ptr_array_add(index->names, (gpointer)member->name);
    for (guint i = 0; i < value_count(items); i++)
        g_queue_push_tail(tf_set_index_candidates(index, value_at(items, i)),
                          (gpointer)value_at(items, i));
    return index;
}

void tf_set_index_free(TfSetIndex *index)
{
    g_hash_table_unref(index->groups);
    g_ptr_array_unref(index->names);
    g_free(index);
}
