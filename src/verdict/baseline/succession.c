#include "verdict/baseline/succession.h"

static const char *computed_text(const Object *object, guint index)
{
    return value_get(object->inputs, value_key_at(object->outputs, index))
               ? NULL
               : value_string(value_at(object->outputs, index));
}

void succession_note(Mentions *mentions, const Stored *superseded)
{
    const Object *object = &superseded->entry->object;
    mentions_add(mentions, object->id, superseded);
    for (guint i = 0; i < value_count(object->outputs); i++)
        mentions_add(mentions, computed_text(object, i), superseded);
}

static gboolean swaps(const Value *before, const Value *after, const char *from, const char *to)
{
    return g_strcmp0(from, to) != 0 && value_mentions(before, from) && value_mentions(after, to);
}

static gboolean follows(const Value *before, const Value *after, const Object *from,
                        const Object *to)
{
    for (guint i = 0; i < value_count(from->outputs); i++)
        if (swaps(before, after, computed_text(from, i),
                  value_string(value_get(to->outputs, value_key_at(from->outputs, i)))))
            return TRUE;
    return swaps(before, after, from->id, to->id);
}

const Entry *succession_find(const Baseline *baseline, const Value *before, const Value *after)
{
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    mentions_find(baseline->superseded, before, mentioned);

    const Stored *first = NULL;
    g_autoptr(GList) candidates = g_hash_table_get_keys(mentioned);
    for (const GList *link = candidates; link; link = link->next) {
        const Stored *replaced = link->data;
        const Stored *current = baseline_find(baseline, replaced->entry->urn);
        if (current && (!first || replaced->place < first->place) &&
            follows(before, after, &replaced->entry->object, &current->entry->object))
            first = replaced;
    }
    return first ? first->entry : NULL;
}
