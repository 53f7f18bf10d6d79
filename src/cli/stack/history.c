#include "cli/stack/commands.h"

#include "base/each.h"
#include "base/text.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/table.h"
#include "resource/urn.h"
#include "state/history.h"

static json_t *run_json(const PastRun *run)
{
    return json_pack("{sI ss ss ss ss so so si}", "version", (json_int_t)run->number, "command",
                     run->command, "decisions", run->decisions, "user", run->user, "result",
                     run->result, "startTime", stored_time_json(run->started), "endTime",
                     stored_time_json(run->ended), "stepCount", run->step_count);
}

static json_t *step_json(const StepRecord *step)
{
    return json_pack("{ss ss ss ss? ss so sf}", "op", step->op, "name", urn_name(step->urn), "urn",
                     step->urn, "type", step->type, "status", step->status, "startTime",
                     stored_time_json(step->started), "seconds", step->seconds);
}

static void print_runs(const GPtrArray *runs)
{
    g_autoptr(Table) table =
        table_new("RUN", "STARTED", "TOOK", "BY", "STEPS", "RESULT", "COMMAND");
    FOR_EACH (const PastRun, run, runs) {
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run->number);
        g_autofree char *started = stored_time_text(run->started);
        g_autofree char *took = text_duration((double)(run->ended - run->started) / G_USEC_PER_SEC);
        g_autofree char *steps = g_strdup_printf("%u", run->step_count);
        g_autofree char *command = g_strconcat(run->command, " ", run->decisions, NULL);
        table_add(table, number, started, run->ended ? took : "", run->user, steps, run->result,
                  g_strchomp(command));
    }
    table_print(table);
}

static void print_steps(const GPtrArray *steps)
{
    g_autoptr(Table) table = table_new("STEP", "NAME", "TYPE", "STARTED", "TOOK", "STATUS");
    FOR_EACH (const StepRecord, step, steps) {
        g_autofree char *started = stored_time_text(step->started);
        g_autofree char *took = text_duration(step->seconds);
        table_add(table, step->op, urn_name(step->urn), type_short_name(urn_type(step->urn)),
                  started, took, step->status);
    }
    putchar('\n');
    table_print(table);
}

static gboolean show_all(Store *store, gboolean as_json, GError **error)
{
    g_autoptr(GPtrArray) runs = history_runs(store, error);
    if (!runs)
        return FALSE;
    if (as_json) {
        g_autoptr(json_t) list = json_array();
        FOR_EACH (const PastRun, run, runs)
            json_array_append_new(list, run_json(run));
        output_json(list);
    } else if (runs->len == 0) {
        output_notice("the stack has no runs yet");
    } else {
        print_runs(runs);
    }
    return TRUE;
}

static gboolean show_one(Store *store, gint64 number, gboolean as_json, GError **error)
{
    g_autofree PastRun *run = history_run(store, number, error);
    g_autoptr(GPtrArray) steps = run ? history_steps(store, number, error) : NULL;
    if (!steps)
        return FALSE;
    if (as_json) {
        g_autoptr(json_t) json = run_json(run);
        json_t *list = json_array();
        FOR_EACH (const StepRecord, step, steps)
            json_array_append_new(list, step_json(step));
        json_object_set_new(json, "steps", list);
        output_json(json);
        return TRUE;
    }
    print_runs(&(GPtrArray){(gpointer[]){run}, 1});
    if (steps->len > 0)
        print_steps(steps);
    return TRUE;
}

gboolean stack_history_run(const Arguments *arguments, GError **error)
{
    gint64 number = 0;
    if (arguments->count > 0 && !stored_parse_run(arguments->words[0], &number, error))
        return FALSE;
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    if (!workspace)
        return FALSE;
    gboolean as_json = arguments_has(arguments, "json");
    return number ? show_one(workspace->store, number, as_json, error)
                  : show_all(workspace->store, as_json, error);
}
