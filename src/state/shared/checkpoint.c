#include "state/shared/checkpoint.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/deployment/format.h"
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

gboolean checkpoint_set(Checkpoint *checkpoint, gint64 key, const char *kind, const Value *body,
                        GError **error)
{
    if (!body) {
        g_tree_remove(checkpoint->records, &(RecordChange){.key = key});
        return TRUE;
    }
    if (!kind || value_kind(body) != VALUE_MAP)
        return fail(error, "a resource or an operation is malformed");
    RecordChange record = {key, intern(kind), 0, value_ref(body)};
    RecordChange *kept = g_memdup2(&record, sizeof record);
    g_tree_replace(checkpoint->records, kept, kept);
    return TRUE;
}

static gboolean is_resource(const RecordChange *record)
{
    return g_str_equal(record->kind, KIND_RESOURCE);
}

static gboolean is_operation(const RecordChange *record)
{
    return record->key != DEPLOYMENT_KEY && !is_resource(record);
}

static GPtrArray *select_records(const Checkpoint *checkpoint,
                                 gboolean (*wanted)(const RecordChange *))
{
    GPtrArray *records = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(checkpoint->records); node;
         node = g_tree_node_next(node)) {
        if (wanted(g_tree_node_value(node)))
            g_ptr_array_add(records, g_tree_node_value(node));
    }
    return records;
}

GPtrArray *checkpoint_resources(const Checkpoint *checkpoint)
{
    return select_records(checkpoint, is_resource);
}

GPtrArray *checkpoint_operations(const Checkpoint *checkpoint)
{
    return select_records(checkpoint, is_operation);
}

gint64 checkpoint_last_key(const Checkpoint *checkpoint)
{
    GTreeNode *last = g_tree_node_last(checkpoint->records);
    return last ? MAX(((RecordChange *)g_tree_node_value(last))->key, 0) : 0;
}

static gboolean add_parts(Checkpoint *checkpoint, const DeploymentParts *parts, GError **error)
{
    checkpoint->salt = parts->salt;
    checkpoint->foreign = blob_text(value_get(parts->rest, "secrets_providers"), "type");
    gint64 key = 0;
    for (guint i = 0; i < value_count(parts->resources); i++) {
        if (!checkpoint_set(checkpoint, ++key, KIND_RESOURCE, value_at(parts->resources, i), error))
            return FALSE;
    }
    for (guint i = 0; i < value_count(parts->operations); i++) {
        const Value *operation = value_at(parts->operations, i);
        const Value *resource = value_get(operation, "resource");
        if (!checkpoint_set(checkpoint, ++key, blob_text(operation, "type"),
                            resource ? resource : value_new_null(), error))
            return FALSE;
    }
    return checkpoint_set(checkpoint, DEPLOYMENT_KEY, KIND_DEPLOYMENT, parts->rest, error);
}

static gboolean read_document(Checkpoint *checkpoint, const Value *document, GError **error)
{
    const Value *content = value_get(document, "checkpoint");
    /* A stack that was never deployed has no deployment. */
    const Value *deployment = value_get(content, "latest");
    if (value_kind(content) != VALUE_MAP ||
        (!value_is_unset(deployment) && value_kind(deployment) != VALUE_MAP))
        return fail(error, "it is no checkpoint of belay or Pulumi");
    checkpoint->includes = blob_text(value_get(content, OWN_KEY), "includes");
    g_auto(DeploymentParts) parts = {0};
    return deployment_split(document, deployment, &parts, error) &&
           add_parts(checkpoint, &parts, error);
}

Checkpoint *checkpoint_parse(const char *key, GBytes *content, GError **error)
{
    g_autoptr(Value) document = blob_parse(key, content, error);
    if (!document)
        return NULL;
    g_autoptr(Checkpoint) checkpoint = checkpoint_new();
    if (read_document(checkpoint, document, error))
        return g_steal_pointer(&checkpoint);
    g_prefix_error(error, "%s: ", key);
    return NULL;
}

/* References are never secret, so entries that are still encrypted can be sorted. */
static Value *sorted_resources(const Checkpoint *checkpoint, GError **error)
{
    g_autoptr(GPtrArray) records = checkpoint_resources(checkpoint);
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

/* The deployment's other fields, with the time of this write in their manifest. */
static Value *stamped_rest(const Checkpoint *checkpoint)
{
    Value *rest = value_merge(body_of(checkpoint, DEPLOYMENT_KEY), NULL);
    if (value_kind(value_get(rest, "manifest")) == VALUE_MAP) {
        Value *manifest = value_copy(value_get(rest, "manifest"));
        value_map_take(manifest, "time", deployment_now());
        value_map_take(rest, "manifest", manifest);
    }
    return rest;
}

GBytes *checkpoint_format(const Checkpoint *checkpoint, const char *key, const char *project,
                          const char *stack, GError **error)
{
    g_auto(DeploymentParts) parts = {.resources = sorted_resources(checkpoint, error),
                                     .rest = stamped_rest(checkpoint),
                                     .salt = checkpoint->salt};
    if (!parts.resources)
        return NULL;
    g_autoptr(GPtrArray) operations = checkpoint_operations(checkpoint);
    FOR_EACH (const RecordChange, record, operations)
        deployment_take_operation(&parts, record->kind, value_ref(record->body));

    g_autoptr(Value) document = deployment_join(&parts);
    g_autofree char *name = g_strconcat("organization/", project, "/", stack, NULL);
    Value *own = value_new_map();
    blob_set_text(own, "includes", checkpoint->includes);
    Value *content = value_new_map();
    blob_set_text(content, "stack", name);
    value_map_take(content, OWN_KEY, own);
    value_map_take(content, "latest", value_ref(value_get(document, "deployment")));
    value_map_take(document, "deployment", NULL);
    value_map_take(document, "checkpoint", content);
    return blob_format(key, document);
}

gboolean checkpoint_read(const Checkpoint *checkpoint, const Reading *reading, GError **error)
{
    Cipher cipher = {reading->store->cipher.vault, checkpoint->salt};
    for (GTreeNode *node = g_tree_node_first(checkpoint->records); node;
         node = g_tree_node_next(node)) {
        const RecordChange *record = g_tree_node_value(node);
        g_autoptr(Value) body = deployment_record_decode(record->body, &cipher, error);
        RecordChange decoded = {record->key, record->kind, record->key, body};
        if (!body || !reading_add(reading, &decoded, error))
            return FALSE;
    }
    snapshot_find_subjects(reading->snapshot);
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
