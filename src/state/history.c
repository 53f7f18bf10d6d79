#include "state/history.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/store_private.h"

static GPtrArray *checked(Store *store, GPtrArray *rows, GError **error)
{
    if (!rows)
        store_blame(store, "read", error);
    return rows;
}

static GPtrArray *runs_between(Store *store, gint64 first, gint64 last, GError **error)
{
    /* Taking the lock marks earlier runs as interrupted, so one with no result is the holder's. */
    g_autofree char *holder = store_lock_holder(store);
    GPtrArray *runs = store->class->runs(store, first, last, error);
    FOR_EACH (PastRun, run, runs) {
        if (!run->result)
            run->result = intern(holder || store->run.number ? "running" : "interrupted");
    }
    return checked(store, runs, error);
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

GPtrArray *history_steps(Store *store, gint64 number, GError **error)
{
    return checked(store, store->class->steps(store, number, error), error);
}

Snapshot *history_load(Store *store, gint64 number, GError **error)
{
    g_autofree PastRun *run = history_run(store, number, error);
    return run ? store_read(store, store->project, store->stack, number, error) : NULL;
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

/* The strings are interned. */
static Expectation *find_expectation(GHashTable *table, const char *op, const char *subject)
{
    Expectation key = {.op = op, .subject = subject};
    return g_hash_table_lookup(table, &key);
}

static void add_time(GHashTable *table, const char *op, const char *subject, double seconds,
                     guint enough)
{
    Expectation *expectation = find_expectation(table, op, subject);
    if (!expectation) {
        expectation = g_new0(Expectation, 1);
        *expectation = (Expectation){.op = op, .subject = subject};
        g_hash_table_add(table, expectation);
    }
    if (expectation->count < enough) {
        expectation->total += seconds;
        expectation->count++;
    }
}

/* These are only estimates, so a failure to read them leaves them unknown. */
static GHashTable *load_expectations(Store *store)
{
    enum {
        TIMES_PER_RESOURCE = 1,
        TIMES_PER_TYPE = 20,
    };
    GHashTable *table = g_hash_table_new_full(expectation_hash, expectation_equal, g_free, NULL);
    g_autoptr(GPtrArray) steps = store->class->recent_steps(store);
    FOR_EACH (const StepRecord, step, steps) {
        if (g_strcmp0(step->status, "done") != 0)
            continue;
        add_time(table, step->op, step->urn, step->seconds, TIMES_PER_RESOURCE);
        add_time(table, step->op, step->type, step->seconds, TIMES_PER_TYPE);
    }
    return table;
}

double store_expected_seconds(Store *store, const char *op, const char *urn, const char *type)
{
    if (!store->expectations)
        store->expectations = load_expectations(store);
    op = intern(op);
    const Expectation *expectation = find_expectation(store->expectations, op, intern(urn));
    if (!expectation)
        expectation = find_expectation(store->expectations, op, intern(type));
    return expectation ? expectation->total / expectation->count : 0;
}
