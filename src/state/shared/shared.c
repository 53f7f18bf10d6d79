#include "state/shared/shared.h"

#include "base/each.h"
#include "base/error.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"
#include "state/stacks.h"

#define SALVAGE_NOTICE                                                                   \
    "The checkpoint was rewritten without the work of an unfinished run. What that run " \
    "created shows as open operations."

Replica *shared_replica(Store *store, GError **error)
{
    Shared *shared = store->shared;
    if (!shared->is_current && !replica_refresh(&shared->replica, error))
        return NULL;
    shared->is_current = store->locked;
    if (!store->locked)
        store->cipher.salt = shared->replica->state->salt;
    else
        store->last_key = MAX(store->last_key, checkpoint_last_key(shared->replica->state));
    return shared->replica;
}

static char *revision(Store *store, GError **error)
{
    const Replica *replica = shared_replica(store, error);
    return replica ? replica_revision(replica) : NULL;
}

static gboolean check_secrets_provider(const Replica *replica, GError **error)
{
    return !replica->state->foreign ||
           fail(error,
                "the stack's secrets provider is \"%s\", and belay has only the passphrase; "
                "`pulumi stack change-secrets-provider passphrase` converts it",
                replica->state->foreign);
}

static gboolean read_replica(const Replica *replica, const Reading *reading, GError **error)
{
    reading->snapshot->revision = replica_revision(replica);
    if (checkpoint_read(replica->state, reading, error))
        return TRUE;
    if (replica->state->foreign)
        g_clear_error(error);
    check_secrets_provider(replica, error);
    return FALSE;
}

static gboolean is_folder_name(const char *name)
{
    return stack_check_name(name, NULL) && !g_str_equal(name, ".") && !g_str_equal(name, "..");
}

static gboolean check_names(const char *project, const char *stack, GError **error)
{
    return (is_folder_name(project) && is_folder_name(stack)) ||
           fail(error, "\"%s/%s\" cannot name a stack on a shared backend", project, stack);
}

static gboolean read_state(const Reading *reading, GError **error)
{
    Store *store = reading->store;
    if (reading->number)
        return shared_read_past(reading, error);
    if (reading->project == store->project && reading->stack == store->stack) {
        const Replica *own = shared_replica(store, error);
        return own && read_replica(own, reading, error);
    }
    if (!check_names(reading->project, reading->stack, error))
        return FALSE;
    g_autoptr(Replica) other =
        replica_read(store->shared->bucket, reading->project, reading->stack, error);
    if (other && !other->content)
        return fail(error, "there is no stack \"%s\" in the project %s", reading->stack,
                    reading->project);
    return other && read_replica(other, reading, error);
}

static gboolean summarise(Store *store, StackSummary *stack, GError **error)
{
    g_autoptr(Replica) replica =
        replica_read(store->shared->bucket, store->project, stack->name, error);
    if (!replica)
        return FALSE;
    g_autoptr(GPtrArray) resources = checkpoint_resources(replica->state);
    g_autoptr(GPtrArray) operations = checkpoint_operations(replica->state);
    stack->resources = resources->len;
    stack->operations = operations->len;
    return shared_last_run(replica, &stack->last_run, error);
}

static gboolean list_stacks(Store *store, gboolean names_only, GPtrArray *stacks, GError **error)
{
    g_autofree char *folder = g_strconcat(STACKS_FOLDER, store->project, "/", NULL);
    g_autoptr(GPtrArray) items = bucket_list(store->shared->bucket, folder, error);
    FOR_EACH (const BucketItem, item, items) {
        if (!blob_is_named(item->key, ".json"))
            continue;
        const char *file = item->key + strlen(folder);
        g_autofree char *name = g_strndup(file, g_strrstr(file, ".json") - file);
        StackSummary *stack = stacks_add(stacks, name);
        stack->stored = TRUE;
        if (!names_only && !summarise(store, stack, error))
            return FALSE;
    }
    return items != NULL;
}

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
    if (!replica || !check_secrets_provider(replica, error) ||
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
    /* If it fails halfway, a dead run's lock may be gone, and this one must stay in its place. */
    gboolean taken = take_over(store, error);
    if (taken && claim_evict(claim, error))
        return TRUE;
    if (!taken)
        claim_release(claim, NULL);
    store->shared->is_current = FALSE;
    return FALSE;
}

static void unlock(Store *store)
{
    Shared *shared = store->shared;
    g_autoptr(GError) error = NULL;
    gboolean released = (shared->is_settled || shared_fold(store, FALSE, &error)) &&
                        claim_release(shared->claim, &error);
    if (!released && !g_error_matches(error, BELAY_ERROR, BELAY_ERROR_LOCKED))
        store_notify(store,
                     "The stack stays locked until `belay stack unlock` brings its checkpoint up "
                     "to date: %s",
                     error->message);
    value_assign(&shared->unsent, value_new_list());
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
    value_assign(&store->shared->unsent, value_new_list());
    if (!store->shared->is_settled && store->shared->is_current)
        shared_fold(store, FALSE, NULL);
}

static gboolean remove_folder(Bucket *bucket, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) items = bucket_list(bucket, folder, error);
    return items && bucket_remove_items(bucket, items, error);
}

/* As Pulumi does, this leaves the last checkpoint behind as a backup. */
static gboolean delete (Store *store, GError **error)
{
    static const char *const extensions[] = {"", ".gz", ".zst"};
    Shared *shared = store->shared;
    const Replica *replica = shared_fold(store, FALSE, error) ? shared_replica(store, error) : NULL;
    if (!replica)
        return FALSE;
    g_autofree char *backup = g_strconcat(replica->key, ".bak", NULL);
    g_autofree char *history = g_strdup_printf(HISTORY_FOLDER, store->project, store->stack);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(keys, g_strdup_printf(TAGS_KEY, store->project, store->stack));
    for (guint i = 0; i < G_N_ELEMENTS(extensions); i++)
        g_ptr_array_add(keys, g_strdup_printf(CHECKPOINT_KEY "%s", store->project, store->stack,
                                              extensions[i]));
    return bucket_put(shared->bucket, backup, replica->content, NULL, error) &&
           remove_folder(shared->bucket, history, error) &&
           shared->bucket->class->remove(shared->bucket, keys, error);
}

static void finalize(Store *store)
{
    Shared *shared = store->shared;
    g_clear_pointer(&shared->replica, replica_free);
    claim_free(shared->claim);
    shared->bucket->class->free(shared->bucket);
    value_unref(shared->unsent);
    g_free(shared);
}

static const StoreClass shared_class = {
    .finalize = finalize,
    .revision = revision,
    .read = read_state,
    .list_stacks = list_stacks,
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
    .delete = delete,
};

gboolean shared_attach(Store *store, const Backend *backend, GError **error)
{
    Bucket *bucket =
        check_names(store->project, store->stack, error) ? bucket_open(backend, error) : NULL;
    if (!bucket)
        return FALSE;
    store->class = &shared_class;
    store->location = bucket->location;
    Shared *shared = store->shared = g_new(Shared, 1);
    *shared = (Shared){
        .bucket = bucket,
        .claim = claim_new(bucket, store->project, store->stack),
        .unsent = value_new_list(),
    };
    if (!layout_check(bucket, &shared->is_new, error) ||
        !(shared->replica = replica_read(bucket, store->project, store->stack, error)))
        return store_blame(store, "read", error);
    store->cipher.salt = shared->replica->state->salt;
    if (shared->replica->salvaged > 0)
        store_notify(store, SALVAGE_NOTICE);
    return TRUE;
}
