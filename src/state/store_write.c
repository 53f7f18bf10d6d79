/* Writes gather in memory, so that the database is held only while they are flushed. */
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
        change.body = record_pack(value, &store->cipher, &store->failure);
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

/* The key of the entry that an operation is about; 0 for a create. */
static gint64 subject_of(const Operation *operation, const Snapshot *snapshot)
{
    const Entry *subject = operation->entry;
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (operation->kind != OPERATION_CREATING && entry->urn == subject->urn &&
            entry->superseded == subject->superseded &&
            g_strcmp0(entry->object.id, subject->object.id) == 0)
            return entry->key;
    }
    return 0;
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
    FOR_EACH (Operation, operation, snapshot->operations) {
        operation->entry->key = subject_of(operation, snapshot);
        operation->key = store_open_operation(store, operation->kind, operation->entry);
    }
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

/* History keeps the state between runs, so a version that this run wrote is not kept. */
static gboolean write_change(const Store *store, const RecordChange *change, GError **error)
{
    const Query *discard =
        QUERY("DELETE FROM records "
              "WHERE stack = ? AND key = ? AND until IS NULL AND since = ?",
              SQL_TEXT(store->stack), SQL_INT(change->key), SQL_INT(store->run.number));
    const Query *retire =
        QUERY("UPDATE records SET until = ? WHERE stack = ? AND key = ? AND until IS NULL",
              SQL_INT(store->run.number), SQL_TEXT(store->stack), SQL_INT(change->key));
    const Query *insert = QUERY(
        "INSERT INTO records (stack, key, kind, subject, since, body) VALUES (?, ?, ?, ?, ?, ?)",
        SQL_TEXT(store->stack), SQL_INT(change->key), SQL_TEXT(change->kind),
        SQL_INT(change->subject), SQL_INT(store->run.number), SQL_BLOB(change->body));
    return database_run(store->database, discard, error) &&
           database_run(store->database, retire, error) &&
           (!change->body || database_run(store->database, insert, error));
}

static gboolean write_step(const Store *store, const StepRecord *step, GError **error)
{
    return database_run(store->database,
                        QUERY("INSERT INTO steps (stack, run, op, urn, type, status, started, "
                              "seconds) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                              SQL_TEXT(store->stack), SQL_INT(store->run.number),
                              SQL_TEXT(step->op), SQL_TEXT(step->urn), SQL_TEXT(step->type),
                              SQL_TEXT(step->status), SQL_INT(step->started),
                              SQL_REAL(step->seconds)),
                        error);
}

static gboolean write_run(const Store *store, GError **error)
{
    const OpenRun *run = &store->run;
    g_autofree char *user = current_user();
    return database_run(store->database,
                        QUERY("REPLACE INTO runs (stack, number, command, decisions, user, "
                              "started, ended, result) VALUES (?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
                              SQL_TEXT(store->stack), SQL_INT(run->number), SQL_TEXT(run->command),
                              SQL_TEXT(run->decisions), SQL_TEXT(user), SQL_INT(run->started),
                              SQL_INT(run->ended), SQL_TEXT(run->result)),
                        error);
}

static gboolean write_revision(const Store *store, GError **error)
{
    g_autofree char *revision = g_uuid_string_random();
    return database_run(store->database,
                        QUERY("UPDATE stacks SET salt = ?, revision = ?, last_key = ? "
                              "WHERE name = ?",
                              SQL_TEXT(store->cipher.salt), SQL_TEXT(revision),
                              SQL_INT(store->last_key), SQL_TEXT(store->stack)),
                        error);
}

static gboolean write_gathered(G_GNUC_UNUSED Database *database, gpointer data, GError **error)
{
    const Store *store = data;
    for (guint i = 0; i < store->changes->len; i++) {
        if (!write_change(store, &g_array_index(store->changes, RecordChange, i), error))
            return FALSE;
    }
    for (guint i = 0; i < store->steps->len; i++) {
        if (!write_step(store, &g_array_index(store->steps, StepRecord, i), error))
            return FALSE;
    }
    return (store->run.stored || write_run(store, error)) &&
           (store->changes->len == 0 || write_revision(store, error));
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

    gboolean written = store_transact(store, write_gathered, store, error);
    if (written) {
        store->run.stored = TRUE;
        store->copy_is_stale |= store->changes->len > 0;
    }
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
    if (store->token && store->copy_is_stale)
        store_refresh_copy(store);
    return flushed;
}
