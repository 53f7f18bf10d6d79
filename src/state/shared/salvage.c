#include "state/shared/salvage.h"

#include "base/each.h"
#include "resource/urn.h"
#include "state/deployment/format.h"
#include "state/shared/blob.h"

static const char *field(const RecordChange *record, const char *name)
{
    const char *text = value_string(value_get(record->body, name));
    return text ? text : "";
}

static char *identity_of(const RecordChange *record)
{
    return g_strconcat(field(record, "urn"), "\n", field(record, "id"), NULL);
}

static gboolean is_create(const RecordChange *record)
{
    return value_bool(value_get(record->body, "custom")) &&
           !value_bool(value_get(record->body, "external")) &&
           !g_str_has_prefix(field(record, "type"), "pulumi:") &&
           (g_str_equal(record->kind, KIND_RESOURCE) ||
            g_str_equal(record->kind, operation_kind_name(OPERATION_CREATING)));
}

static GPtrArray *all_records(const Checkpoint *checkpoint)
{
    GPtrArray *records = checkpoint_resources(checkpoint);
    g_ptr_array_extend_and_steal(records, checkpoint_operations(checkpoint));
    return records;
}

/* A secret id is masked in "id", and encrypted among the secret fields. */
static Value *intent_of(const RecordChange *record, gboolean secrets_are_readable)
{
    Value *intent = value_copy(record->body);
    value_map_take(intent, "outputs", NULL);
    value_map_take(intent, OWN_KEY, NULL);
    const Value *secret_fields = value_get(value_get(record->body, OWN_KEY), SECRET_FIELDS_KEY);
    if (!secrets_are_readable) {
        value_map_take(intent, "inputs", NULL);
        value_map_take(intent, "replacementTrigger", NULL);
    } else if (secret_fields) {
        Value *own = value_new_map();
        value_map_take(own, SECRET_FIELDS_KEY, value_ref(secret_fields));
        value_map_take(intent, OWN_KEY, own);
    }
    return intent;
}

/* An object is adopted through its provider. A default one refers to nothing, so it can come back
 * without the rest of its run. Each takes a key below `key`. */
static void restore_default_providers(Checkpoint *state, const Checkpoint *strays, gint64 key)
{
    g_autoptr(GHashTable) urns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) present = checkpoint_resources(state);
    FOR_EACH (const RecordChange, record, present)
        g_hash_table_add(urns, (gpointer)field(record, "urn"));
    g_autoptr(GPtrArray) records = checkpoint_resources(strays);
    FOR_EACH (const RecordChange, record, records) {
        const char *urn = field(record, "urn");
        if (type_is_provider(field(record, "type")) && urn_is_implicit(urn) &&
            g_hash_table_add(urns, (gpointer)urn))
            checkpoint_set(state, --key, KIND_RESOURCE, record->body, NULL);
    }
}

guint salvage_creates(Checkpoint *state, const Checkpoint *strays)
{
    if (g_tree_nnodes(strays->records) == 0)
        return 0;
    const char *creating = operation_kind_name(OPERATION_CREATING);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* A URN has one open create at most. Its record is here for as long as it may take an id. */
    g_autoptr(GHashTable) open_creates = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) present = all_records(state);
    FOR_EACH (RecordChange, record, present) {
        g_hash_table_add(known, identity_of(record));
        if (g_str_equal(record->kind, creating))
            g_hash_table_insert(open_creates, (gpointer)blob_text(record->body, "urn"),
                                *field(record, "id") ? NULL : record);
    }

    gboolean secrets_are_readable = !strays->salt || strays->salt == state->salt;
    guint count = 0;
    gint64 key = 0;
    g_autoptr(GPtrArray) records = all_records(strays);
    FOR_EACH (const RecordChange, record, records) {
        if (!is_create(record) || !g_hash_table_add(known, identity_of(record)))
            continue;
        const char *urn = blob_text(record->body, "urn");
        RecordChange *open = g_hash_table_lookup(open_creates, urn);
        gboolean is_first = g_hash_table_insert(open_creates, (gpointer)urn, NULL);
        g_autoptr(Value) intent = intent_of(record, secrets_are_readable);
        if (open)
            value_assign(&open->body, value_merge(open->body, intent));
        else if (is_first)
            checkpoint_set(state, --key, creating, intent, NULL);
        count += open || is_first;
    }
    if (count > 0 && secrets_are_readable)
        restore_default_providers(state, strays, key);
    return count;
}
