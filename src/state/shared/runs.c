/* The history, in Pulumi's form: for each run STACK-NANOSECONDS.history.json and its twin
 * .checkpoint.json, and from belay also .steps.json. A run's number is its place among them. */
#include "state/shared/shared.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/deployment_value.h"
#include "state/lock.h"
#include "state/shared/blob.h"
#include "state/shared/layout.h"

#define RECORD ".history.json"
#define STATE ".checkpoint.json"
#define STEPS ".steps.json"

enum {
    RECENT_RUNS = 3, /* Of those with steps. Each costs a plan one request. */
};

json_t *shared_run_json(const Store *store)
{
    const OpenRun *run = &store->run;
    g_autofree char *name = current_user();
    g_autofree char *user = g_utf8_make_valid(name, -1);
    g_autofree char *decisions = g_utf8_make_valid(run->decisions, -1);
    return json_pack("{ss ss ss sI sI ss*}", "command", run->command, "decisions", decisions,
                     "user", user, "started", (json_int_t)run->started, "ended",
                     (json_int_t)run->ended, "result", run->result);
}

json_t *shared_steps_json(const Store *store)
{
    json_t *steps = json_array();
    for (guint i = 0; i < store->steps->len; i++) {
        const StepRecord *step = &g_array_index(store->steps, StepRecord, i);
        json_array_append_new(steps,
                              json_pack("{ss ss ss* ss sI sf}", "op", step->op, "urn", step->urn,
                                        "type", step->type, "status", step->status, "started",
                                        (json_int_t)step->started, "seconds", step->seconds));
    }
    return steps;
}

static const char *text_or(const json_t *object, const char *field, const char *otherwise)
{
    const char *text = blob_text(object, field);
    return text ? text : intern(otherwise);
}

static void add_steps(GPtrArray *steps, const json_t *list, gboolean newest_first)
{
    size_t count = json_array_size(list);
    for (size_t i = 0; i < count; i++) {
        const json_t *json = json_array_get(list, newest_first ? count - 1 - i : i);
        StepRecord step = {
            .op = text_or(json, "op", ""),
            .urn = text_or(json, "urn", ""),
            .type = blob_text(json, "type"),
            .status = text_or(json, "status", ""),
            .started = blob_int(json, "started"),
            .seconds = json_number_value(json_object_get(json, "seconds")),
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

static json_t *count_by_op(const json_t *steps)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *op = text_or(json_array_get(steps, i), "op", "");
        if (g_str_equal(text_or(json_array_get(steps, i), "status", ""), "done"))
            json_object_set_new(counts, op, json_integer(blob_int(counts, op) + 1));
    }
    return counts;
}

/* The journal's last run as a record of the history. */
static json_t *journal_record(const Replica *replica)
{
    json_t *run = json_copy(replica->run);
    json_object_set_new(run, "steps", json_integer((json_int_t)json_array_size(replica->steps)));
    const char *command = text_or(run, "command", "");
    gint64 started = blob_int(run, "started");
    gint64 ended = MAX(blob_int(run, "ended"), started);
    return json_pack("{ss sI sI ss+ ss s{} s{} si so so}", "kind", pulumi_kind(command),
                     "startTime", (json_int_t)(started / G_USEC_PER_SEC), "endTime",
                     (json_int_t)(ended / G_USEC_PER_SEC), "message", "belay ", command, "result",
                     g_str_equal(text_or(run, "result", ""), "done") ? "succeeded" : "failed",
                     "environment", "config", "version", 0, "resourceChanges",
                     count_by_op(replica->steps), OWN_KEY, run);
}

gboolean shared_archive_run(const Replica *replica, GBytes *checkpoint, GError **error)
{
    if (!replica->run)
        return TRUE;
    g_autofree char *state_key = journal_run_key(replica, STATE);
    g_autofree char *steps_key = journal_run_key(replica, STEPS);
    g_autofree char *record_key = journal_run_key(replica, RECORD);
    g_autoptr(json_t) record = journal_record(replica);
    if (!blob_text(replica->run, "result"))
        json_object_set_new(json_object_get(record, OWN_KEY), "result", json_string("interrupted"));
    return bucket_put(replica->bucket, state_key, checkpoint, NULL, error) &&
           (json_array_size(replica->steps) == 0 ||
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

static json_t *get_record(const Replica *replica, const char *key, GError **error)
{
    return *key ? blob_get(replica->bucket, key, error) : journal_record(replica);
}

static PastRun read_record(const json_t *record, gint64 number)
{
    const json_t *own = json_object_get(record, OWN_KEY);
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
    g_autoptr(json_t) record = get_record(replica, keys->pdata[keys->len - 1], NULL);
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
        g_autoptr(json_t) record = get_record(replica, keys->pdata[number - 1], error);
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
    g_autoptr(json_t) list = *key ? blob_get(store->shared->bucket, key, &problem)
                                  : json_incref(store->shared->replica->steps);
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
        g_autoptr(json_t) list =
            blob_get(store->shared->bucket, keys->pdata[keys->len - age], NULL);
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
    g_autoptr(Checkpoint) checkpoint = content ? replica_parse(key, content, error) : NULL;
    return checkpoint && checkpoint_read(checkpoint, reading, error);
}
