#include "state/local/local.h"

/* History keeps the state between runs, so a version that this run wrote is not kept. */
static gboolean write_change(const Store *store, const RecordChange *change, GError **error)
{
    g_autoptr(GBytes) body = change->body ? record_pack(change->body, &store->cipher, error) : NULL;
    if (change->body && !body)
        return FALSE;
    const SqlQuery *discard =
        QUERY("DELETE FROM records "
              "WHERE stack = ? AND key = ? AND until IS NULL AND since = ?",
              SQL_TEXT(store->stack), SQL_INT(change->key), SQL_INT(store->run.number));
    const SqlQuery *retire =
        QUERY("UPDATE records SET until = ? WHERE stack = ? AND key = ? AND until IS NULL",
              SQL_INT(store->run.number), SQL_TEXT(store->stack), SQL_INT(change->key));
    const SqlQuery *insert = QUERY(
        "INSERT INTO records (stack, key, kind, subject, since, body) VALUES (?, ?, ?, ?, ?, ?)",
        SQL_TEXT(store->stack), SQL_INT(change->key), SQL_TEXT(change->kind),
        SQL_INT(change->subject), SQL_INT(store->run.number), SQL_BLOB(body));
    return database_run(store->local->database, discard, error) &&
           database_run(store->local->database, retire, error) &&
           (!body || database_run(store->local->database, insert, error));
}

static gboolean write_step(const Store *store, const StepRecord *step, GError **error)
{
    return database_run(store->local->database,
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
    return database_run(store->local->database,
                        QUERY("REPLACE INTO runs (stack, number, command, decisions, user, "
                              "started, ended, result) VALUES (?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
                              SQL_TEXT(store->stack), SQL_INT(run->number), SQL_TEXT(run->command),
                              SQL_TEXT(run->decisions), SQL_TEXT(store->user),
                              SQL_INT(run->started), SQL_INT(run->ended), SQL_TEXT(run->result)),
                        error);
}

static gboolean write_revision(const Store *store, GError **error)
{
    g_autofree char *revision = g_uuid_string_random();
    return database_run(store->local->database,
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

gboolean local_write(Store *store, GError **error)
{
    if (!local_transact(store, write_gathered, store, error))
        return FALSE;
    store->local->copy_is_stale |= store->changes->len > 0;
    return TRUE;
}
