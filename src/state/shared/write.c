/* From gathered writes to a batch of the journal. */
#include "state/shared/shared.h"

#include "base/error.h"
#include "resource/urn.h"
#include "state/deployment/format.h"
#include "state/shared/blob.h"

/* Takes `encoded`. Without it, the change is a removal. */
static Value *change_new(gint64 key, const char *kind, Value *encoded)
{
    Value *change = value_new_map();
    blob_set_int(change, "key", key);
    blob_set_text(change, "kind", encoded ? kind : NULL);
    value_map_take(change, "body", encoded);
    return change;
}

static Value *encode_change(const RecordChange *change, const Cipher *cipher, GError **error)
{
    if (!change->body)
        return change_new(change->key, NULL, NULL);
    g_autoptr(Value) body = value_copy(change->body);
    /* An import brings its old provider along, but its secrets are now this stack's. */
    if (change->key == DEPLOYMENT_KEY)
        value_map_take(body, "secrets_providers", NULL);
    Value *encoded = deployment_record_encode(body, cipher, FALSE, error);
    return encoded ? change_new(change->key, change->kind, encoded) : NULL;
}

static void warn_of_secret_id(Store *store, const RecordChange *change)
{
    if (value_has_secret(value_get(change->body, "id")))
        store_notify(store,
                     "The id of %s holds a secret, so it is encrypted, and Pulumi would lose it. "
                     "Deploy this stack only with belay.",
                     urn_name(value_string(value_get(change->body, "urn"))));
}

static Value *encode_changes(Store *store, GError **error)
{
    g_autoptr(Value) changes = value_copy(store->shared->unsent);
    for (guint i = 0; i < store->changes->len; i++) {
        const RecordChange *gathered = &g_array_index(store->changes, RecordChange, i);
        warn_of_secret_id(store, gathered);
        Value *change = encode_change(gathered, &store->cipher, error);
        if (!change)
            return NULL;
        value_list_take(changes, change);
    }
    return g_steal_pointer(&changes);
}

/* Results are facts, and worth sending late. An intent that was not durable is never acted on, so
 * it turns into its own removal, in case that the batch did land. */
static void keep_unsent(Shared *shared, const Value *changes)
{
    value_assign(&shared->unsent, value_new_list());
    for (guint i = 0; i < value_count(changes); i++) {
        const Value *change = value_at(changes, i);
        gboolean is_intent = operation_kind_parse(blob_text(change, "kind"), &(OperationKind){0});
        value_list_take(shared->unsent, is_intent ? change_new(blob_int(change, "key"), NULL, NULL)
                                                  : value_ref(change));
    }
}

static gboolean check_lock(Shared *shared, GError **error)
{
    shared->checked = g_get_monotonic_time();
    return claim_check(shared->claim, error);
}

/* The check after the write is what makes it count. One before it keeps a holder that was away for
 * a while out of its successor's journal. */
static gboolean append(Shared *shared, const Value *batch, GError **error)
{
    gboolean was_away =
        !shared->is_current || g_get_monotonic_time() - shared->checked > G_USEC_PER_SEC;
    g_autoptr(GError) problem = shared->ousted ? g_error_copy(shared->ousted) : NULL;
    if (!problem && (!was_away || check_lock(shared, &problem)) &&
        replica_append(shared->replica, batch, &problem) && check_lock(shared, &problem))
        return TRUE;
    if (!shared->ousted && g_error_matches(problem, BELAY_ERROR, BELAY_ERROR_LOCKED))
        shared->ousted = g_error_copy(problem);
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

gboolean shared_write(Store *store, GError **error)
{
    Shared *shared = store->shared;
    g_autoptr(Value) changes = encode_changes(store, error);
    if (!changes)
        return FALSE;
    /* What is unsent covers all that a failed append may have left, so that needs no refresh. */
    if (!shared->append_failed && !shared_replica(store, error)) {
        keep_unsent(shared, changes);
        return FALSE;
    }
    g_autoptr(Value) batch = value_new_map();
    value_map_take(batch, "run", shared_run_value(store));
    value_map_take(batch, "steps", shared_steps_value(store));
    value_map_take(batch, "changes", value_ref(changes));
    blob_set_text(batch, "salt", store->cipher.salt);
    shared->is_settled = FALSE;
    shared->is_current = append(shared, batch, error);
    shared->append_failed = !shared->is_current;
    keep_unsent(shared, shared->is_current ? NULL : changes);
    return shared->is_current;
}
