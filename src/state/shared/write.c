/* From gathered writes to a batch of the journal. */
#include "state/shared/shared.h"

#include "base/error.h"
#include "resource/urn.h"
#include "state/deployment.h"
#include "state/deployment_value.h"
#include "state/shared/blob.h"

static json_t *change_json(const RecordChange *change, const Cipher *cipher, GError **error)
{
    if (!change->body)
        return json_pack("{sI}", "key", (json_int_t)change->key);
    g_autoptr(Value) split = deployment_split_secret_fields(value_copy(change->body), FALSE);
    /* An import brings its old provider along, but its secrets are now this stack's. */
    if (change->key == DEPLOYMENT_KEY)
        value_map_take(split, "secrets_providers", NULL);
    g_autoptr(Value) encoded = deployment_value_encode(split, cipher, FALSE, error);
    return encoded ? json_pack("{sI ss so}", "key", (json_int_t)change->key, "kind", change->kind,
                               "body", value_to_json(encoded, NULL, NULL, NULL))
                   : NULL;
}

static void warn_of_secret_id(Store *store, const RecordChange *change)
{
    if (value_has_secret(value_get(change->body, "id")))
        store_notify(store,
                     "The id of %s holds a secret, so it is encrypted, and Pulumi would lose it. "
                     "Deploy this stack only with belay.",
                     urn_name(value_string(value_get(change->body, "urn"))));
}

static json_t *changes_json(Store *store, GError **error)
{
    g_autoptr(json_t) changes = json_copy(store->shared->unsent);
    for (guint i = 0; i < store->changes->len; i++) {
        warn_of_secret_id(store, &g_array_index(store->changes, RecordChange, i));
        json_t *change =
            change_json(&g_array_index(store->changes, RecordChange, i), &store->cipher, error);
        if (!change)
            return NULL;
        json_array_append_new(changes, change);
    }
    return g_steal_pointer(&changes);
}

/* Results are facts, and worth sending late. An intent that was not durable is never acted on, so
 * it turns into its own removal, in case that the batch did land. */
static void keep_unsent(Shared *shared, const json_t *changes)
{
    json_array_clear(shared->unsent);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        json_t *change = json_copy(json_array_get(changes, i));
        if (operation_kind_parse(blob_text(change, "kind"), &(OperationKind){0}))
            json_object_del(change, "body");
        json_array_append_new(shared->unsent, change);
    }
}

static gboolean check_lock(Shared *shared, GError **error)
{
    shared->checked = g_get_monotonic_time();
    return claim_check(shared->claim, error);
}

/* The check after the write is what makes it count. One before it keeps a holder that was away for
 * a while out of its successor's journal. */
static gboolean append(Shared *shared, json_t *batch, GError **error)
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
    /* What is unsent covers all that a failed flush may have left, so that needs no refresh. */
    gboolean ready = json_array_size(shared->unsent) > 0 || shared_replica(store, error);
    json_t *changes = ready ? changes_json(store, error) : NULL;
    if (!changes)
        return FALSE;
    g_autoptr(json_t) batch =
        json_pack("{so so ss* so}", "run", shared_run_json(store), "steps",
                  shared_steps_json(store), "salt", store->cipher.salt, "changes", changes);
    shared->is_settled = FALSE;
    shared->is_current = append(shared, batch, error);
    keep_unsent(shared, shared->is_current ? NULL : changes);
    return shared->is_current;
}
