#include "state/history.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/store_private.h"

/* How far back step times are read: a few whole deployments of a large stack. */
enum {
    RECENT_STEPS = 50000,
};

static GPtrArray *collect(Store *store, const Query *query, RowFunc read, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    Database *database = store_database(store, error);
    if (database && database_each(database, query, read, rows, error))
        return g_steal_pointer(&rows);
    store_blame(store, "read", error);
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

static GPtrArray *runs_between(Store *store, gint64 first, gint64 last, GError **error)
{
    /* Taking the lock marks earlier runs as interrupted, so one with no result is the holder's. */
    g_autofree char *holder = store_lock_holder(store);
    const char *unfinished = holder || store->run.number ? "running" : "interrupted";
    return collect(
        store,
        QUERY("SELECT number, command, decisions, user, coalesce(result, ?), started, ended, "
              "(SELECT count(*) FROM steps WHERE stack = runs.stack AND run = number) "
              "FROM runs WHERE stack = ? AND number BETWEEN ? AND ? ORDER BY number DESC",
              SQL_TEXT(unfinished), SQL_TEXT(store->stack), SQL_INT(first), SQL_INT(last)),
        read_run, error);
}

GPtrArray *history_runs(Store *store, GError **error)
{
    return runs_between(store, 1, G_MAXINT64, error);
}

PastRun *history_run(Store *store, gint64 number, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_between(store, number, number, error);
    if (!runs)
        return NULL;
    if (runs->len == 0) {
        fail(error,
             "stack %s has no run %" G_GINT64_FORMAT "; `belay stack history` lists its runs",
             store->stack, number);
        return NULL;
    }
    return g_ptr_array_steal_index(runs, 0);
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

GPtrArray *history_steps(Store *store, gint64 number, GError **error)
{
    return collect(store,
                   QUERY("SELECT op, urn, type, status, started, seconds FROM steps "
                         "WHERE stack = ? AND run = ? ORDER BY id",
                         SQL_TEXT(store->stack), SQL_INT(number)),
                   read_step, error);
}

Snapshot *history_load(Store *store, gint64 number, GError **error)
{
    g_autofree PastRun *run = history_run(store, number, error);
    return run ? store_read(store, store->stack, number, error) : NULL;
}

/* The mean of the last few times of one op, on a URN or a type. It is its own key. */
typedef struct {
    const char *op, *subject; /* Interned. */
    double total;
    guint count;
} Expectation;

static guint expectation_hash(gconstpointer data)
{
    const Expectation *expectation = data;
    return g_direct_hash(expectation->subject) * 31 + g_direct_hash(expectation->op);
}

static gboolean expectation_equal(gconstpointer a, gconstpointer b)
{
    const Expectation *left = a;
    const Expectation *right = b;
    return left->op == right->op && left->subject == right->subject;
}

static Expectation *find_expectation(GHashTable *table, const char *op, const char *subject)
{
    Expectation key = {.op = intern(op), .subject = intern(subject)};
    return g_hash_table_lookup(table, &key);
}

static void add_time(GHashTable *table, const char *op, const char *subject, double seconds,
                     guint enough)
{
    Expectation *expectation = find_expectation(table, op, subject);
    if (!expectation) {
        expectation = g_new0(Expectation, 1);
        *expectation = (Expectation){intern(op), intern(subject), 0, 0};
        g_hash_table_add(table, expectation);
    }
    if (expectation->count < enough) {
        expectation->total += seconds;
        expectation->count++;
    }
}

static gboolean read_time(sqlite3_stmt *row, gpointer table, G_GNUC_UNUSED GError **error)
{
    enum {
        TIMES_PER_RESOURCE = 1,
        TIMES_PER_TYPE = 20,
    };
    double seconds = sqlite3_column_double(row, 3);
    add_time(table, row_text(row, 0), row_text(row, 1), seconds, TIMES_PER_RESOURCE);
    add_time(table, row_text(row, 0), row_text(row, 2), seconds, TIMES_PER_TYPE);
    return TRUE;
}

/* These are only estimates, so a failure to read them leaves them unknown. */
static GHashTable *load_expectations(Store *store)
{
    GHashTable *table = g_hash_table_new_full(expectation_hash, expectation_equal, g_free, NULL);
    Database *database = store_database(store, NULL);
    if (database)
        database_each(database,
                      QUERY("SELECT op, urn, type, seconds FROM steps WHERE stack = ? AND "
                            "status = 'done' ORDER BY run DESC, id DESC LIMIT ?",
                            SQL_TEXT(store->stack), SQL_INT(RECENT_STEPS)),
                      read_time, table, NULL);
    return table;
}

double store_expected_seconds(Store *store, const char *op, const char *urn, const char *type)
{
    if (!store->expectations)
        store->expectations = load_expectations(store);
    const Expectation *expectation = find_expectation(store->expectations, op, urn);
    if (!expectation)
        expectation = find_expectation(store->expectations, op, type);
    return expectation ? expectation->total / expectation->count : 0;
}
