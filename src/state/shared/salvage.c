#include "state/shared/salvage.h"

#include "base/each.h"
#include "state/entry_format.h"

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

static Value *intent_of(const RecordChange *record, gboolean secrets_are_readable)
{
    Value *intent = value_copy(record->body);
    value_map_take(intent, "id", NULL);
    value_map_take(intent, "outputs", NULL);
    value_map_take(intent, OWN_KEY, NULL);
    if (!secrets_are_readable) {
        value_map_take(intent, "inputs", NULL);
        value_map_take(intent, "replacementTrigger", NULL);
    }
    return intent;
}

guint salvage_creates(Checkpoint *state, const Checkpoint *strays)
{
    if (g_tree_nnodes(strays->records) == 0)
        return 0;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) present = all_records(state);
    FOR_EACH (const RecordChange, record, present)
        g_hash_table_add(known, identity_of(record));

    guint count = 0;
    g_autoptr(GPtrArray) records = all_records(strays);
    FOR_EACH (const RecordChange, record, records) {
        /* The second identity is that of an open create, which has no id. */
        if (!is_create(record) || !g_hash_table_add(known, identity_of(record)) ||
            (*field(record, "id") &&
             !g_hash_table_add(known, g_strconcat(field(record, "urn"), "\n", NULL))))
            continue;
        g_autoptr(Value) intent = intent_of(record, !strays->salt || strays->salt == state->salt);
        count++;
        checkpoint_set(state, -(gint64)count, operation_kind_name(OPERATION_CREATING), intent,
                       NULL);
    }
    return count;
}
