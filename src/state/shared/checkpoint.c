#include "state/shared/checkpoint.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/deployment.h"
#include "state/deployment_value.h"
#include "state/entry_format.h"
#include "state/shared/blob.h"

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    gint64 left = ((const RecordChange *)a)->key;
    gint64 right = ((const RecordChange *)b)->key;
    return (left > right) - (left < right);
}

static void record_free(gpointer data)
{
    value_unref(((RecordChange *)data)->body);
    g_free(data);
}

Checkpoint *checkpoint_new(void)
{
    Checkpoint *checkpoint = g_new0(Checkpoint, 1);
    checkpoint->records = g_tree_new_full(compare_keys, NULL, record_free, NULL);
    return checkpoint;
}

void checkpoint_free(Checkpoint *checkpoint)
{
    g_tree_unref(checkpoint->records);
    g_free(checkpoint);
}

static const Value *body_of(const Checkpoint *checkpoint, gint64 key)
{
    const RecordChange *record = g_tree_lookup(checkpoint->records, &(RecordChange){.key = key});
    return record ? record->body : NULL;
}

gboolean checkpoint_set(Checkpoint *checkpoint, gint64 key, const char *kind, json_t *body,
                        GError **error)
{
    if (!body) {
        g_tree_remove(checkpoint->records, &(RecordChange){.key = key});
        return TRUE;
    }
    if (!kind || !json_is_object(body))
        return fail(error, "a resource or an operation is malformed");
    RecordChange record = {key, intern(kind), 0, value_from_json(body, NULL, NULL, error)};
    if (!record.body)
        return FALSE;
    RecordChange *kept = g_memdup2(&record, sizeof record);
    g_tree_replace(checkpoint->records, kept, kept);
    return TRUE;
}

GPtrArray *checkpoint_select(const Checkpoint *checkpoint, const char *kind)
{
    GPtrArray *records = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(checkpoint->records); node;
         node = g_tree_node_next(node)) {
        RecordChange *record = g_tree_node_value(node);
        if (kind ? g_str_equal(record->kind, kind)
                 : record->key != DEPLOYMENT_KEY && !g_str_equal(record->kind, KIND_RESOURCE))
            g_ptr_array_add(records, record);
    }
    return records;
}

gint64 checkpoint_last_key(const Checkpoint *checkpoint)
{
    GTreeNode *last = g_tree_node_last(checkpoint->records);
    return last ? MAX(((RecordChange *)g_tree_node_value(last))->key, 0) : 0;
}

/* Takes the list `field` out of `deployment`. Its items are of `kind`, or else operations. */
static gboolean move_list(Checkpoint *checkpoint, json_t *deployment, const char *field,
                          const char *kind, GError **error)
{
    json_t *list = json_object_get(deployment, field);
    if (list && !json_is_array(list) && !json_is_null(list))
        return fail(error, "\"%s\" must be a list", field);
    gint64 key = checkpoint_last_key(checkpoint);
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);
        json_t *body = kind ? item : json_object_get(item, "resource");
        if (!checkpoint_set(checkpoint, ++key, kind ? kind : blob_text(item, "type"),
                            body ? body : json_null(), error))
            return FALSE;
    }
    json_object_del(deployment, field);
    return TRUE;
}

static gboolean read_deployment(Checkpoint *checkpoint, json_t *root, json_t *deployment,
                                GError **error)
{
    checkpoint->salt = intern(deployment_salt(deployment));
    if (checkpoint->salt)
        json_object_del(deployment, "secrets_providers");
    checkpoint->foreign = blob_text(json_object_get(deployment, "secrets_providers"), "type");
    json_object_set(deployment, "features", json_object_get(root, "features"));
    return move_list(checkpoint, deployment, "resources", KIND_RESOURCE, error) &&
           move_list(checkpoint, deployment, "pending_operations", NULL, error) &&
           checkpoint_set(checkpoint, DEPLOYMENT_KEY, KIND_DEPLOYMENT, deployment, error);
}

Checkpoint *checkpoint_from_json(json_t *root, GError **error)
{
    json_t *content = json_object_get(root, "checkpoint");
    json_t *deployment = json_object_get(content, "latest");
    if (!json_is_object(content) ||
        (deployment && !json_is_object(deployment) && !json_is_null(deployment))) {
        fail(error, "it is no checkpoint of belay or Pulumi");
        return NULL;
    }
    g_autoptr(Checkpoint) checkpoint = checkpoint_new();
    checkpoint->includes = blob_text(json_object_get(content, OWN_KEY), "includes");
    /* A stack that was never deployed has no deployment. */
    if (!deployment_check_version(root, error) ||
        (json_is_object(deployment) && !read_deployment(checkpoint, root, deployment, error)))
        return NULL;
    return g_steal_pointer(&checkpoint);
}

/* References are never secret, so entries that are still encrypted can be sorted. */
static Value *sorted_resources(const Checkpoint *checkpoint, GError **error)
{
    g_autoptr(GPtrArray) records = checkpoint_select(checkpoint, KIND_RESOURCE);
    g_autoptr(Snapshot) snapshot = snapshot_new();
    FOR_EACH (const RecordChange, record, records) {
        Entry *entry = entry_from_value(record->body, error);
        if (!entry)
            return NULL;
        entry->key = record->key;
        g_ptr_array_add(snapshot->entries, entry);
    }
    snapshot_sort(snapshot);
    g_autoptr(GPtrArray) ordered = deployment_order(snapshot->entries);
    Value *resources = value_new_list();
    FOR_EACH (const Entry, entry, ordered)
        value_list_take(resources, value_ref(body_of(checkpoint, entry->key)));
    return resources;
}

static json_t *export_of(const Checkpoint *checkpoint, GError **error)
{
    Value *resources = sorted_resources(checkpoint, error);
    if (!resources)
        return NULL;
    g_autoptr(GPtrArray) records = checkpoint_select(checkpoint, NULL);
    Value *operations = records->len > 0 ? value_new_list() : NULL;
    FOR_EACH (const RecordChange, record, records)
        value_list_take(operations,
                        deployment_operation_take(record->kind, value_ref(record->body)));

    g_autoptr(Value) whole = value_merge(body_of(checkpoint, DEPLOYMENT_KEY), NULL);
    value_map_take(whole, "resources", resources);
    value_map_take(whole, "pending_operations", operations);
    return deployment_wrap(whole, checkpoint->salt);
}

json_t *checkpoint_to_json(const Checkpoint *checkpoint, const char *project, const char *stack,
                           GError **error)
{
    json_t *root = export_of(checkpoint, error);
    if (!root)
        return NULL;
    json_t *deployment = json_object_get(root, "deployment");
    json_object_set_new(json_object_get(deployment, "manifest"), "time", blob_now());
    json_object_set_new(root, "checkpoint",
                        json_pack("{ss+++ sO s{ss*}}", "stack", "organization/", project, "/",
                                  stack, "latest", deployment, OWN_KEY, "includes",
                                  checkpoint->includes));
    json_object_del(root, "deployment");
    return root;
}

gboolean checkpoint_read(const Checkpoint *checkpoint, const Reading *reading, GError **error)
{
    Cipher cipher = {reading->store->cipher.vault, checkpoint->salt};
    for (GTreeNode *node = g_tree_node_first(checkpoint->records); node;
         node = g_tree_node_next(node)) {
        const RecordChange *record = g_tree_node_value(node);
        g_autoptr(Value) body = deployment_decode(record->body, &cipher, error);
        RecordChange decoded = {record->key, record->kind, record->key, body};
        if (!body || !reading_add(reading, &decoded, error))
            return FALSE;
    }
    FOR_EACH (Operation, operation, reading->snapshot->operations)
        operation->entry->key = snapshot_subject_of(reading->snapshot, operation);
    return TRUE;
}

gboolean checkpoint_reencrypt(Checkpoint *checkpoint, Vault *old_vault, const Cipher *cipher,
                              GError **error)
{
    Cipher old = {old_vault, checkpoint->salt};
    for (GTreeNode *node = g_tree_node_first(checkpoint->records); node;
         node = g_tree_node_next(node)) {
        RecordChange *record = g_tree_node_value(node);
        g_autoptr(Value) plain = deployment_value_decode(record->body, &old, error);
        Value *body = plain ? deployment_value_encode(plain, cipher, FALSE, error) : NULL;
        if (!body)
            return FALSE;
        value_assign(&record->body, body);
    }
    checkpoint->salt = cipher->salt;
    return TRUE;
}
