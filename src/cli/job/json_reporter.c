#include "cli/job/reporter.h"

#include "base/each.h"
#include "cli/console/output.h"
#include "report/masked_json.h"
#include "report/plan_json.h"

static void document_plan(G_GNUC_UNUSED Reporter *reporter, const Plan *plan)
{
    plan_json_write(stdout, plan, &(PlanJsonStyle){0});
    fputc('\n', stdout);
}

static void document_diagnostic(Reporter *reporter, const Diagnostic *diagnostic)
{
    text_reporter.diagnostic(reporter, diagnostic);
}

/* It has no summary, so that no script can take a failure for a plan with no changes. */
static void document_end(Reporter *reporter, G_GNUC_UNUSED const Progress *progress,
                         G_GNUC_UNUSED const Event *finished, const GError *error)
{
    if (reporter->shown || !error)
        return;
    g_autoptr(json_t) json =
        json_pack("{si so}", "version", PLAN_JSON_VERSION, "error", masked_text(error->message));
    output_json(json);
}

const ReporterClass json_reporter = {
    .plan = document_plan,
    .diagnostic = document_diagnostic,
    .end = document_end,
};

/* Takes `fields`. */
static void write_event(const char *kind, json_t *fields)
{
    g_autoptr(json_t) json = json_pack("{ss}", "event", kind);
    json_object_update_new(json, fields);
    json_dumpf(json, stdout, JSON_REAL_PRECISION(6));
    fputc('\n', stdout);
}

static void lines_diagnostic(G_GNUC_UNUSED Reporter *reporter, const Diagnostic *diagnostic)
{
    write_event("diagnostic", plan_json_diagnostic(diagnostic));
}

static void lines_plan(Reporter *reporter, const Plan *plan)
{
    fputs("{\"event\": \"plan\", \"plan\": ", stdout);
    plan_json_write(stdout, plan, &(PlanJsonStyle){.one_line = TRUE});
    fputs("}\n", stdout);
    FOR_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        lines_diagnostic(reporter, diagnostic);
}

static void write_step_message(const PlanStep *planned, Severity severity, const char *text)
{
    json_t *json = plan_json_diagnostic(&(Diagnostic){severity, NO_POSITION, (char *)text});
    json_object_set_new(json, "name", plain_text(planned->resource->name));
    json_object_set_new(json, "step", json_integer(planned->id));
    write_event("diagnostic", json);
}

static void lines_step(G_GNUC_UNUSED Reporter *reporter, const Progress *progress,
                       const Event *event)
{
    const PlanStep *planned = progress->plan->steps->pdata[event->step];
    const StepProgress *step = &progress->steps[event->step];
    if (event->kind == EVENT_OUTPUT)
        write_step_message(planned, SEVERITY_INFO, event->text ? event->text : "");
    if (event->kind != EVENT_STEP || step->status < STEP_STARTED)
        return;

    json_t *json =
        json_pack("{ss so ss so si}", "op", action_name(progress_op(progress, planned)), "name",
                  plain_text(planned->resource->name), "status", step_status_name(step->status),
                  "urn", plain_text(planned->resource->urn), "id", (int)planned->id);
    if (step->started && step->ended)
        json_object_set_new(json, "seconds", json_real(step_progress_seconds(step, step->ended)));
    if (step->note)
        json_object_set_new(json, "message", masked_text(step->note));
    write_event("step", json);
    if (step->status == STEP_FAILED && step->note)
        write_step_message(planned, SEVERITY_ERROR, step->note);
}

static void lines_end(Reporter *reporter, const Progress *progress, const Event *finished,
                      const GError *error)
{
    if (error)
        reporter_say(reporter, SEVERITY_ERROR, error->message);
    guint counts[ACTION_COUNT] = {0};
    if (progress)
        progress_summarise(progress, !error, counts);
    json_t *json = json_pack("{sb so ss}", "ok", !error, "summary", plan_json_summary(counts),
                             "outcome", finished ? outcome_name(finished->outcome) : "not-run");
    if (finished && finished->outputs)
        json_object_set_new(json, "outputs", masked_value(finished->outputs));
    write_event("result", json);
}

const ReporterClass json_lines_reporter = {
    .plan = lines_plan,
    .diagnostic = lines_diagnostic,
    .step = lines_step,
    .end = lines_end,
};
