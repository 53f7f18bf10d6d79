#include "verdict/baseline/memory.h"

#include "resource/options.h"

struct Memory {
    GMutex lock;
    GHashTable *memos; /* A set. */
};

static guint query_hash(gconstpointer data)
{
    const Query *query = data;
    return g_direct_hash(query->urn) + value_hash(query->inputs) + query->topic;
}

static gboolean query_equal(gconstpointer left, gconstpointer right)
{
    const Query *a = left;
    const Query *b = right;
    return a->topic == b->topic && a->provider == b->provider && a->urn == b->urn &&
           a->type == b->type && a->follows_change == b->follows_change &&
           value_identical(a->inputs, b->inputs) && names_equal(a->ignored, b->ignored) &&
           object_identical(&a->subject, &b->subject);
}

Memo *memo_new(const Query *query)
{
    Memo *memo = g_new0(Memo, 1);
    memo->query = *query;
    memo->query.subject = (Object){0};
    object_assign(&memo->query.subject, &query->subject);
    value_ref(query->inputs);
    names_ref(query->ignored);
    return memo;
}

void memo_free(Memo *memo)
{
    object_clear(&memo->query.subject);
    value_unref(memo->query.inputs);
    names_unref(memo->query.ignored);
    proposal_clear(&memo->proposal);
    object_clear(&memo->found);
    g_clear_pointer(&memo->warnings, g_ptr_array_unref);
    g_free(memo);
}

Memory *memory_new(void)
{
    Memory *memory = g_new0(Memory, 1);
    g_mutex_init(&memory->lock);
    memory->memos = g_hash_table_new_full(query_hash, query_equal, (GDestroyNotify)memo_free, NULL);
    return memory;
}

void memory_free(Memory *memory)
{
    g_hash_table_unref(memory->memos);
    g_mutex_clear(&memory->lock);
    g_free(memory);
}

const Memo *memory_recall(Memory *memory, const Query *query)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memory->lock);
    return g_hash_table_lookup(memory->memos, query);
}

/* A run has real values, so it neither asks this question nor applies its answer. */
static gboolean is_prediction(const Memo *memo)
{
    return value_has_unknown(memo->query.inputs);
}

const Memo *memory_take(Memory *memory, Memo *memo)
{
    if (is_prediction(memo))
        value_assign(&memo->proposal.private_state, NULL);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memory->lock);
    const Memo *earlier = g_hash_table_lookup(memory->memos, memo);
    if (earlier)
        memo_free(memo);
    else
        g_hash_table_add(memory->memos, memo);
    return earlier ? earlier : memo;
}

void memory_forget_predictions(Memory *memory)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&memory->lock);
    GHashTableIter iter;
    gpointer memo = NULL;
    g_hash_table_iter_init(&iter, memory->memos);
    while (g_hash_table_iter_next(&iter, &memo, NULL))
        if (is_prediction(memo))
            g_hash_table_iter_remove(&iter);
}
