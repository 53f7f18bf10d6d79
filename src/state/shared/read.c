/* From the bucket to a snapshot, and to the list of stacks. */
#include "state/shared/shared.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"
#include "state/stacks.h"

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

char *shared_revision(Store *store, GError **error)
{
    const Replica *replica = shared_replica(store, error);
    return replica ? replica_revision(replica) : NULL;
}

gboolean shared_check_secrets_provider(const Replica *replica, GError **error)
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
    /* That is the likely cause, and has a remedy. */
    if (replica->state->foreign) {
        g_clear_error(error);
        shared_check_secrets_provider(replica, error);
    }
    return FALSE;
}

static gboolean is_folder_name(const char *name)
{
    return stack_check_name(name, NULL) && !g_str_equal(name, ".") && !g_str_equal(name, "..");
}

gboolean shared_check_names(const char *project, const char *stack, GError **error)
{
    return (is_folder_name(project) && (!stack || is_folder_name(stack))) ||
           fail(error, "\"%s/%s\" cannot name a stack on a shared backend", project,
                stack ? stack : "*");
}

gboolean shared_read(const Reading *reading, GError **error)
{
    Store *store = reading->store;
    if (reading->number)
        return shared_read_past(reading, error);
    if (reading->project == store->project && reading->stack == store->stack) {
        const Replica *own = shared_replica(store, error);
        return own && read_replica(own, reading, error);
    }
    if (!shared_check_names(reading->project, reading->stack, error))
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

gboolean shared_list_stacks(Store *store, gboolean names_only, GPtrArray *stacks, GError **error)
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
        g_autoptr(GError) problem = NULL;
        if (!names_only && !summarise(store, stack, &problem))
            stack->problem = intern(problem->message);
    }
    return items != NULL;
}
