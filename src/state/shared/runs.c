/* The history, in Pulumi's form: for each run STACK-NANOSECONDS.history.json and its twin
 * .checkpoint.json, and from belay also .steps.json. A run's number is its place among them. */
#include "state/shared/shared.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/entry_format.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"

#define RECORD ".history.json"
#define STATE ".checkpoint.json"
#define STEPS ".steps.json"

enum {
    RECENT_RUNS = 3, /* Of those with steps. Each costs a plan one request. */
};

Value *shared_run_value(const Store *store)
{
    Value *run = value_new_map();
    blob_set_text(run, "command", store->run.command);
    blob_set_text(run, "decisions", store->run.decisions);
    blob_set_text(run, "user", store->user);
    blob_set_int(run, "started", store->run.started);
    blob_set_int(run, "ended", store->run.ended);
    blob_set_text(run, "result", store->run.result);
    return run;
}

Value *shared_steps_value(const Store *store)
{
    Value *steps = value_new_list();
    for (guint i = 0; i < store->steps->len; i++) {
        const StepRecord *step = &g_array_index(store->steps, StepRecord, i);
        Value *item = value_new_map();
        blob_set_text(item, "op", step->op);
        blob_set_text(item, "urn", step->urn);
        blob_set_text(item, "type", step->type);
        blob_set_text(item, "status", step->status);
        blob_set_int(item, "started", step->started);
        value_map_take(item, "seconds", value_new_number(step->seconds));
        value_list_take(steps, item);
    }
    return steps;
}

static const char *text_or(const Value *object, const char *field, const char *otherwise)
{
    const char *text = blob_text(object, field);
    return text ? text : intern(otherwise);
}

static void add_steps(GPtrArray *steps, const Value *list, gboolean newest_first)
{
    guint count = value_count(list);
    for (guint i = 0; i < count; i++) {
        const Value *item = value_at(list, newest_first ? count - 1 - i : i);
        StepRecord step = {
            .op = text_or(item, "op", ""),
            .urn = text_or(item, "urn", ""),
            .type = blob_text(item, "type"),
            .status = text_or(item, "status", ""),
            .started = blob_int(item, "started"),
            .seconds = value_number(value_get(item, "seconds")),
        };
        g_ptr_array_add(steps, g_memdup2(&step, sizeof step));
    }
}

static char *journal_run_key(const Replica *replica, const char *suffix)
{
    return g_strdup_printf(HISTORY_FOLDER "%s-%" G_GINT64_FORMAT "000%s%s", replica->project,
                           replica->stack, replica->stack, blob_int(replica->run, "started"),
                           suffix, g_str_has_suffix(replica->key, ".gz") ? ".gz" : "");
}

static const char *pulumi_kind(const char *command)
{
    if (g_str_equal(command, "destroy") || g_str_equal(command, "refresh"))
        return command;
    return g_str_equal(command, "stack import") ? "import" : "update";
}

static Value *count_by_op(const Value *steps)
{
    Value *counts = value_new_map();
    for (guint i = 0; i < value_count(steps); i++) {
        const char *op = text_or(value_at(steps, i), "op", "");
        if (g_str_equal(text_or(value_at(steps, i), "status", ""), "done"))
            blob_set_int(counts, op, blob_int(counts, op) + 1);
    }
    return counts;
}

/* The journal's last run as a record of the history. `result` may be NULL. */
static Value *journal_record(const Replica *replica, const char *result)
{
    Value *run = value_merge(replica->run, NULL);
    blob_set_int(run, "steps", value_count(replica->steps));
    blob_set_text(run, "result", result);
    const char *command = text_or(run, "command", "");
    g_autofree char *message = g_strconcat("belay ", command, NULL);
    gint64 started = blob_int(run, "started");

    Value *record = value_new_map();
    blob_set_text(record, "kind", pulumi_kind(command));
    blob_set_int(record, "startTime", started / G_USEC_PER_SEC);
    blob_set_int(record, "endTime", MAX(blob_int(run, "ended"), started) / G_USEC_PER_SEC);
    blob_set_text(record, "message", message);
    blob_set_text(record, "result", g_strcmp0(result, "done") == 0 ? "succeeded" : "failed");
    blob_set_int(record, "version", 0);
    value_map_take(record, "environment", value_new_map());
    value_map_take(record, "config", value_new_map());
    value_map_take(record, "resourceChanges", count_by_op(replica->steps));
    value_map_take(record, OWN_KEY, run);
    return record;
}

gboolean shared_archive_run(const Replica *replica, GBytes *checkpoint, GError **error)
{
    if (!replica->run)
        return TRUE;
    g_autofree char *state_key = journal_run_key(replica, STATE);
    g_autofree char *steps_key = journal_run_key(replica, STEPS);
    g_autofree char *record_key = journal_run_key(replica, RECORD);
    g_autoptr(Value) record =
        journal_record(replica, text_or(replica->run, "result", "interrupted"));
    return bucket_put(replica->bucket, state_key, checkpoint, NULL, error) &&
           (value_count(replica->steps) == 0 ||
            blob_put(replica->bucket, steps_key, replica->steps, NULL, error)) &&
           blob_put(replica->bucket, record_key, record, NULL, error);
}

/* The keys of the history's objects of one kind, oldest first. */
static GPtrArray *list_keys(const Replica *replica, const char *suffix, GError **error)
{
    g_autofree char *folder = g_strdup_printf(HISTORY_FOLDER, replica->project, replica->stack);
    g_autoptr(GPtrArray) items = bucket_list(replica->bucket, folder, error);
    GPtrArray *keys = items ? g_ptr_array_new_with_free_func(g_free) : NULL;
    FOR_EACH (const BucketItem, item, items) {
        if (blob_is_named(item->key, suffix))
            g_ptr_array_add(keys, g_strdup(item->key));
    }
    return keys;
}

/* The keys of the runs' records. That of a run which is only in the journal so far is empty. */
static GPtrArray *list_runs(const Replica *replica, GError **error)
{
    GPtrArray *keys = replica ? list_keys(replica, RECORD, error) : NULL;
    g_autofree char *key = keys && replica->run ? journal_run_key(replica, RECORD) : NULL;
    if (key && !g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        g_ptr_array_add(keys, g_strdup(""));
    return keys;
}

static Value *get_record(const Replica *replica, const char *key, GError **error)
{
    return *key ? blob_get(replica->bucket, key, error)
                : journal_record(replica, blob_text(replica->run, "result"));
}

static PastRun read_record(const Value *record, gint64 number)
{
    const Value *own = value_get(record, OWN_KEY);
    if (own)
        return (PastRun){number,
                         text_or(own, "command", ""),
                         text_or(own, "decisions", ""),
                         text_or(own, "user", ""),
                         blob_text(own, "result"),
                         blob_int(own, "started"),
                         blob_int(own, "ended"),
                         blob_int(own, "steps")};
    g_autofree char *command = g_strconcat("pulumi ", text_or(record, "kind", ""), NULL);
    const char *result = text_or(record, "result", "");
    return (PastRun){
        .number = number,
        .command = intern(command),
        .decisions = intern(""),
        .user = intern(""),
        .result = g_str_equal(result, "succeeded") ? intern("done") : result,
        .started = CLAMP(blob_int(record, "startTime"), 0, G_MAXUINT32) * G_USEC_PER_SEC,
        .ended = CLAMP(blob_int(record, "endTime"), 0, G_MAXUINT32) * G_USEC_PER_SEC,
    };
}

gboolean shared_last_run(const Replica *replica, gint64 *out_started, GError **error)
{
    g_autoptr(GPtrArray) keys = list_runs(replica, error);
    if (!keys || keys->len == 0)
        return keys != NULL;
    g_autoptr(Value) record = get_record(replica, keys->pdata[keys->len - 1], NULL);
    *out_started = read_record(record, keys->len).started;
    return TRUE;
}

GPtrArray *shared_runs(Store *store, gint64 first, gint64 last, GError **error)
{
    const Replica *replica = shared_replica(store, error);
    g_autoptr(GPtrArray) keys = list_runs(replica, error);
    if (!keys)
        return NULL;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(g_free);
    for (gint64 number = MIN(last, keys->len); number >= MAX(first, 1); number--) {
        g_autoptr(Value) record = get_record(replica, keys->pdata[number - 1], error);
        if (!record)
            return NULL;
        PastRun run = read_record(record, number);
        g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    }
    return g_steal_pointer(&runs);
}

/* The key of the run's object of one kind; empty if the run is only in the journal. */
static char *sibling_key(Store *store, gint64 number, const char *suffix, GError **error)
{
    g_autoptr(GPtrArray) keys = list_runs(shared_replica(store, error), error);
    const char *key = each_at(keys, number - 1);
    if (keys && !key)
        fail(error, "the run is gone");
    if (!key || !*key)
        return g_strdup(key);
    const char *kind = g_strrstr(key, RECORD);
    return g_strdup_printf("%.*s%s%s", (int)(kind - key), key, suffix, kind + strlen(RECORD));
}

GPtrArray *shared_steps(Store *store, gint64 number, GError **error)
{
    g_autofree char *key = sibling_key(store, number, STEPS, error);
    if (!key)
        return NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(Value) list = *key ? blob_get(store->shared->bucket, key, &problem)
                                 : value_ref(store->shared->replica->steps);
    if (problem && !bucket_lacks(problem)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
    add_steps(steps, list, FALSE);
    return steps;
}

GPtrArray *shared_recent_steps(Store *store)
{
    g_autoptr(GPtrArray) keys = list_keys(store->shared->replica, STEPS, NULL);
    GPtrArray *steps = g_ptr_array_new_with_free_func(g_free);
    for (guint age = 1; keys && age <= MIN(keys->len, RECENT_RUNS); age++) {
        g_autoptr(Value) list = blob_get(store->shared->bucket, keys->pdata[keys->len - age], NULL);
        add_steps(steps, list, TRUE);
    }
    return steps;
}

gboolean shared_read_past(const Reading *reading, GError **error)
{
    const Shared *shared = reading->store->shared;
    g_autofree char *key = sibling_key(reading->store, reading->number, STATE, error);
    if (!key)
        return FALSE;
    if (!*key)
        return checkpoint_read(shared->replica->state, reading, error);
    g_autoptr(GBytes) content = bucket_get(shared->bucket, key, error);
    g_autoptr(Checkpoint) checkpoint = content ? checkpoint_parse(key, content, error) : NULL;
    return checkpoint && checkpoint_read(checkpoint, reading, error);
}
