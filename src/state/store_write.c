/* Writes gather in memory, so that many share one flush. */
#include "state/store_private.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/entry_format.h"

static void run_clear(OpenRun *run)
{
    g_free(run->command);
    g_free(run->decisions);
    *run = (OpenRun){0};
}

static void drop_gathered(Store *store)
{
    g_array_set_size(store->changes, 0);
    g_array_set_size(store->steps, 0);
    g_clear_error(&store->failure);
}

void store_drop_writes(Store *store)
{
    drop_gathered(store);
    run_clear(&store->run);
}

void store_begin_run(Store *store, const char *command, const char *decisions)
{
    run_clear(&store->run);
    store->run = (OpenRun){
        .number = ++store->last_run,
        .command = g_strdup(command),
        .decisions = g_strdup(decisions ? decisions : ""),
        .started = g_get_real_time(),
    };
}

/* A record's versions are told apart by run, so a write outside of one begins one. */
static void require_run(Store *store)
{
    if (store->run.number == 0)
        store_begin_run(store, "edit", "");
}

static gboolean require_salt(Store *store, GError **error)
{
    if (store_salt(store)) {
        store->cipher.salt = store_salt(store);
        return TRUE;
    }
    g_autofree char *salt = vault_make_salt(store->cipher.vault, error);
    store->cipher.salt = intern(salt);
    return salt != NULL;
}

/* With no `value`, the record is removed. */
static void gather(Store *store, RecordChange change, const Value *value)
{
    require_run(store);
    if (store->failure || (value_has_secret(value) && !require_salt(store, &store->failure)))
        return;
    if (value)
        change.body = value_ref(value);
    g_array_append_val(store->changes, change);
}

static void gather_entry(Store *store, gint64 key, const char *kind, const Entry *entry)
{
    g_autoptr(Value) value = entry_to_value(entry);
    gather(store, (RecordChange){.key = key, .kind = kind, .subject = entry->key}, value);
}

void store_put(Store *store, Entry *entry)
{
    if (entry->key == 0)
        entry->key = store->last_key + 1;
    store->last_key = MAX(store->last_key, entry->key);
    gather_entry(store, entry->key, KIND_RESOURCE, entry);
}

void store_remove(Store *store, const Entry *entry)
{
    if (entry->key != 0)
        gather(store, (RecordChange){.key = entry->key}, NULL);
}

gint64 store_open_operation(Store *store, OperationKind kind, const Entry *entry)
{
    gint64 key = ++store->last_key;
    gather_entry(store, key, operation_kind_name(kind), entry);
    return key;
}

void store_close_operation(Store *store, gint64 key)
{
    if (key != 0)
        gather(store, (RecordChange){.key = key}, NULL);
}

void store_replace(Store *store, const Snapshot *current, Snapshot *snapshot)
{
    FOR_EACH (const Entry, entry, current->entries)
        store_remove(store, entry);
    FOR_EACH (const Operation, operation, current->operations)
        store_close_operation(store, operation->key);

    gather(store, (RecordChange){.key = DEPLOYMENT_KEY, .kind = KIND_DEPLOYMENT}, snapshot->extra);
    FOR_EACH (Entry, entry, snapshot->entries) {
        entry->key = 0;
        store_put(store, entry);
    }
    snapshot_find_subjects(snapshot);
    FOR_EACH (Operation, operation, snapshot->operations)
        operation->key = store_open_operation(store, operation->kind, operation->entry);
}

void store_record_step(Store *store, const StepRecord *step)
{
    require_run(store);
    StepRecord kept = *step;
    kept.op = intern(step->op);
    kept.urn = intern(step->urn);
    kept.type = intern(step->type);
    kept.status = intern(step->status);
    g_array_append_val(store->steps, kept);
}

gboolean store_flush(Store *store, GError **error)
{
    if (store->failure) {
        g_propagate_error(error, g_steal_pointer(&store->failure));
        drop_gathered(store);
        return FALSE;
    }
    if (store->run.number == 0 ||
        (store->run.stored && store->changes->len + store->steps->len == 0))
        return TRUE;

    gboolean written = store_check_locked(store, error) &&
                       (store->class->write(store, error) || store_blame(store, "write", error));
    store->run.stored |= written;
    drop_gathered(store);
    return written;
}

gboolean store_end_run(Store *store, const char *result, GError **error)
{
    store->run.result = intern(result);
    store->run.ended = g_get_real_time();
    store->run.stored = FALSE;
    gboolean flushed = store_flush(store, error);
    run_clear(&store->run);
    g_clear_pointer(&store->expectations, g_hash_table_unref);
    if (store->locked)
        store->class->end_run(store);
    return flushed;
}
