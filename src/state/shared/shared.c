/* Opening, locking, folding and deleting a stack. */
#include "state/shared/shared.h"

#include "base/error.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"

#define SALVAGE_NOTICE                                                                   \
    "The checkpoint was rewritten without the work of an unfinished run. What that run " \
    "created shows as open operations, and `belay state ls` has the id of each that it finished."

gboolean shared_fold(Store *store, gboolean rewrite, GError **error)
{
    Shared *shared = store->shared;
    Replica *replica = shared_replica(store, error);
    shared->is_current = FALSE;
    if (!replica || !claim_check(shared->claim, error))
        return FALSE;
    if (replica->salvaged > 0)
        store_notify(store, SALVAGE_NOTICE);
    rewrite |= replica_is_ahead(replica) || !replica->content;
    g_autoptr(GBytes) content =
        rewrite ? replica_format(replica, error) : g_bytes_ref(replica->content);
    shared->is_settled = content && shared_archive_run(replica, content, error) &&
                         replica_settle(replica, rewrite ? content : NULL, error);
    return shared->is_settled;
}

/* The journal of a dead run is continued, not folded, so that a plan made from it stays valid. */
static gboolean take_over(Store *store, GError **error)
{
    Shared *shared = store->shared;
    Replica *replica = shared_replica(store, error);
    if (!replica || !shared_check_secrets_provider(replica, error) ||
        (shared->is_new && !layout_declare(shared->bucket, error)))
        return FALSE;
    shared->is_new = FALSE;
    shared->is_settled = replica->batches->len == 0;
    store->last_key = checkpoint_last_key(replica->state);
    if (!replica->content)
        return shared_fold(store, TRUE, error);
    shared->is_current = TRUE;
    if (!replica->run)
        return TRUE;
    g_autoptr(GBytes) content = replica_format(replica, error);
    return content && shared_archive_run(replica, content, error);
}

static gboolean lock(Store *store, GError **error)
{
    Claim *claim = store->shared->claim;
    if (!claim_acquire(claim, error))
        return FALSE;
    gboolean taken = take_over(store, error);
    if (taken && claim_evict(claim, error))
        return TRUE;
    /* An eviction that failed may yet have removed a dead run's lock, so this one stays for it. */
    if (!taken)
        claim_release(claim, NULL);
    store->shared->is_current = FALSE;
    return FALSE;
}

static void drop_unsent(Shared *shared)
{
    value_assign(&shared->unsent, value_new_list());
    shared->append_failed = FALSE;
}

static void unlock(Store *store)
{
    Shared *shared = store->shared;
    g_autoptr(GError) error = NULL;
    gboolean released = (shared->is_settled || shared_fold(store, FALSE, &error)) &&
                        claim_release(shared->claim, &error);
    /* A write that conflicts has the same code as a broken lock, but leaves the lock in place. */
    gboolean was_broken = g_error_matches(error, BELAY_ERROR, BELAY_ERROR_LOCKED) &&
                          !claim_check(shared->claim, NULL);
    if (!released && !was_broken)
        store_notify(store,
                     "The stack stays locked until `belay stack unlock` brings its checkpoint up "
                     "to date: %s",
                     error->message);
    drop_unsent(shared);
    g_clear_error(&shared->ousted);
    shared->is_current = FALSE;
}

static char *lock_holder(Store *store)
{
    return claim_holder(store->shared->claim);
}

/* A holder checks its lock after each write, and this reads the journal after removing that lock.
 * So each write that its holder took for durable is folded. */
static gboolean break_lock(Store *store, GError **error)
{
    Shared *shared = store->shared;
    if (!claim_stake(shared->claim, error) || !claim_evict(shared->claim, error))
        return FALSE;
    const Replica *replica = shared_replica(store, error);
    return replica && (replica->batches->len == 0 || shared_fold(store, TRUE, error)) &&
           claim_release(shared->claim, error);
}

/* If this fails, unlock() tries again and reports it. */
static void end_run(Store *store)
{
    drop_unsent(store->shared);
    if (!store->shared->is_settled && store->shared->is_current)
        shared_fold(store, FALSE, NULL);
}

/* As Pulumi does, this leaves the last checkpoint behind as a backup. An empty one, such as locking
 * a removed stack makes, is not worth the backup that it would replace. */
static gboolean remove_stack(Store *store, GError **error)
{
    Shared *shared = store->shared;
    const Replica *replica = shared_fold(store, FALSE, error) ? shared_replica(store, error) : NULL;
    if (!replica || (checkpoint_last_key(replica->state) > 0 && !replica_back_up(replica, error)))
        return FALSE;
    g_autofree char *history = g_strdup_printf(HISTORY_FOLDER, store->project, store->stack);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(keys, g_strdup_printf(TAGS_KEY, store->project, store->stack));
    for (const char *const *extension = blob_extensions; *extension; extension++)
        g_ptr_array_add(
            keys, g_strdup_printf(CHECKPOINT_KEY "%s", store->project, store->stack, *extension));
    return bucket_clear(shared->bucket, history, error) &&
           bucket_remove_keys(shared->bucket, keys, error);
}

static void finalize(Store *store)
{
    Shared *shared = store->shared;
    g_clear_pointer(&shared->replica, replica_free);
    g_clear_pointer(&shared->claim, claim_free);
    bucket_free(shared->bucket);
    value_unref(shared->unsent);
    g_free(shared);
}

static const StoreClass shared_class = {
    .finalize = finalize,
    .revision = shared_revision,
    .read = shared_read,
    .list_stacks = shared_list_stacks,
    .runs = shared_runs,
    .steps = shared_steps,
    .recent_steps = shared_recent_steps,
    .lock = lock,
    .unlock = unlock,
    .lock_holder = lock_holder,
    .break_lock = break_lock,
    .write = shared_write,
    .end_run = end_run,
    .change_passphrase = shared_change_passphrase,
    .remove = remove_stack,
};

static gboolean open_stack(Store *store, GError **error)
{
    Shared *shared = store->shared;
    shared->claim = claim_new(shared->bucket, store->project, store->stack);
    shared->replica = replica_read(shared->bucket, store->project, store->stack, error);
    if (!shared->replica)
        return FALSE;
    store->cipher.salt = shared->replica->state->salt;
    if (shared->replica->salvaged > 0)
        store_notify(store, SALVAGE_NOTICE);
    return TRUE;
}

gboolean shared_attach(Store *store, const Backend *backend, GError **error)
{
    Bucket *bucket = shared_check_names(store->project, store->stack, error)
                         ? bucket_open(backend->url, backend->directory, error)
                         : NULL;
    if (!bucket)
        return FALSE;
    store->class = &shared_class;
    store->location = bucket->location;
    Shared *shared = store->shared = g_new(Shared, 1);
    *shared = (Shared){.bucket = bucket, .unsent = value_new_list()};
    if (!layout_check(bucket, &shared->is_new, error) ||
        (store->stack && !open_stack(store, error)))
        return store_blame(store, "read", error);
    return TRUE;
}
