#include "state/local/local.h"

#include "base/intern.h"

/* How far back step times are read: a few whole deployments of a large stack. */
enum {
    RECENT_STEPS = 50000,
};

static GPtrArray *collect(Store *store, const SqlQuery *query, RowFunc read, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    Database *database = local_database(store, error);
    if (database && database_each(database, query, read, rows, error))
        return g_steal_pointer(&rows);
    return NULL;
}

static gboolean read_run(sqlite3_stmt *row, gpointer runs, G_GNUC_UNUSED GError **error)
{
    PastRun run = {
        .number = sqlite3_column_int64(row, 0),
        .command = intern(row_text(row, 1)),
        .decisions = intern(row_text(row, 2)),
        .user = intern(row_text(row, 3)),
        .result = intern(row_text(row, 4)),
        .started = sqlite3_column_int64(row, 5),
        .ended = sqlite3_column_int64(row, 6),
        .step_count = sqlite3_column_int(row, 7),
    };
    g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    return TRUE;
}

GPtrArray *local_runs(Store *store, gint64 first, gint64 last, GError **error)
{
    return collect(
        store,
        QUERY("SELECT number, command, decisions, user, result, started, ended, "
              "(SELECT count(*) FROM steps WHERE stack = runs.stack AND run = number) "
              "FROM runs WHERE stack = ? AND number BETWEEN ? AND ? ORDER BY number DESC",
              SQL_TEXT(store->stack), SQL_INT(first), SQL_INT(last)),
        read_run, error);
}

static gboolean read_step(sqlite3_stmt *row, gpointer steps, G_GNUC_UNUSED GError **error)
{
    StepRecord step = {
        .op = intern(row_text(row, 0)),
        .urn = intern(row_text(row, 1)),
        .type = intern(row_text(row, 2)),
        .status = intern(row_text(row, 3)),
        .started = sqlite3_column_int64(row, 4),
        .seconds = sqlite3_column_double(row, 5),
    };
    g_ptr_array_add(steps, g_memdup2(&step, sizeof step));
    return TRUE;
}

GPtrArray *local_steps(Store *store, gint64 number, GError **error)
{
    return collect(store,
                   QUERY("SELECT op, urn, type, status, started, seconds FROM steps "
                         "WHERE stack = ? AND run = ? ORDER BY id",
                         SQL_TEXT(store->stack), SQL_INT(number)),
                   read_step, error);
}

GPtrArray *local_recent_steps(Store *store)
{
    return collect(store,
                   QUERY("SELECT op, urn, type, status, started, seconds FROM steps "
                         "WHERE stack = ? ORDER BY run DESC, id DESC LIMIT ?",
                         SQL_TEXT(store->stack), SQL_INT(RECENT_STEPS)),
                   read_step, NULL);
}
