#include "cli/job/reporter.h"

#include "base/each.h"
#include "base/text.h"
#include "cli/console/output.h"
#include "report/explain.h"
#include "report/markdown.h"

enum {
    ESTIMATE_EVERY_SECONDS = 1,
    REMIND_EVERY_SECONDS = 10,
    REMINDED_STEPS = 5,
};

static void report_plan(Reporter *reporter, const Plan *plan)
{
    plan_text_write(plan, &reporter->text);
    output_diagnostics(plan->diagnostics);
}

static void report_diagnostic(G_GNUC_UNUSED Reporter *reporter, const Diagnostic *diagnostic)
{
    g_autoptr(Styled) out = styled_new();
    explain_diagnostic(out, diagnostic);
    output_styled(stderr, out);
}

/* "[ 3/12] " */
static void begin_progress_line(Styled *out, const Progress *progress)
{
    g_autofree char *total = g_strdup_printf("%u", progress->plan->steps->len);
    styled_line(out, 0);
    styled_addf(out, ROLE_MUTED, "[%*u/%s] ", (int)strlen(total), progress_settled(progress),
                total);
}

/* An estimate costs a pass over all steps, so it is made only so often. */
static void add_time_left(Reporter *reporter, Styled *out, const Progress *progress, gint64 now)
{
    if (now - MAX(reporter->last_estimate, progress->started) <
        ESTIMATE_EVERY_SECONDS * G_USEC_PER_SEC)
        return;
    reporter->last_estimate = now;
    double seconds = progress_seconds_left(progress, now);
    if (seconds < 1)
        return;
    g_autofree char *left = text_duration(seconds);
    styled_addf(out, ROLE_MUTED, "  (about %s left)", left);
}

static void add_status(Styled *out, const StepProgress *step, gint64 now)
{
    static const Role roles[] = {[STEP_STARTED] = ROLE_MUTED,
                                 [STEP_DONE] = ROLE_OK,
                                 [STEP_FAILED] = ROLE_DANGER,
                                 [STEP_SKIPPED] = ROLE_WARNING};
    styled_addf(out, roles[step->status], "  %s", step_status_name(step->status));
    if (step->started && (step->status == STEP_DONE || step->status == STEP_FAILED)) {
        g_autofree char *time = text_duration(step_progress_seconds(step, now));
        styled_addf(out, ROLE_MUTED, " %s %s", step->status == STEP_DONE ? "in" : "after", time);
    }
    if (step->note)
        styled_addf(out, ROLE_TEXT, ": %s", step->note);
}

static void report_step(Reporter *reporter, const Progress *progress, const Event *event)
{
    const PlanStep *planned = progress->plan->steps->pdata[event->step];
    const StepProgress *step = &progress->steps[event->step];
    g_autoptr(Styled) out = styled_new();
    if (event->kind == EVENT_OUTPUT) {
        styled_line(out, 8);
        styled_addf(out, ROLE_MUTED, "%s │ ", planned->resource->name);
        styled_add(out, ROLE_TEXT, event->text ? event->text : "");
    } else if (step->status >= STEP_STARTED) {
        if (!reporter->last_estimate) {
            reporter->last_estimate = progress->started;
            styled_line(out, 0);
        }
        begin_progress_line(out, progress);
        explain_op(out, progress_op(progress, planned), planned->resource);
        add_status(out, step, event->time);
        if (step->status == STEP_DONE)
            add_time_left(reporter, out, progress, event->time);
    }
    output_styled(stdout, out);
}

static void report_tick(Reporter *reporter, const Progress *progress, gint64 now)
{
    guint running = progress->counts[STEP_STARTED];
    if (running == 0 || now - reporter->last_estimate < REMIND_EVERY_SECONDS * G_USEC_PER_SEC)
        return;
    g_autoptr(Styled) out = styled_new();
    begin_progress_line(out, progress);
    guint named = 0;
    FOR_EACH (const PlanStep, planned, progress->plan->steps) {
        const StepProgress *step = &progress->steps[planned->id];
        if (step->status != STEP_STARTED || named++ >= REMINDED_STEPS)
            continue;
        g_autofree char *time = text_duration(step_progress_seconds(step, now));
        styled_addf(out, ROLE_RUNNING, "%s%s %s (%s)", named == 1 ? "still running: " : ", ",
                    action_name(step->op), planned->resource->name, time);
    }
    if (running > REMINDED_STEPS)
        styled_addf(out, ROLE_RUNNING, " and %u more", running - REMINDED_STEPS);
    add_time_left(reporter, out, progress, now);
    output_styled(stdout, out);
}

static void add_unfinished(Styled *out, const Progress *progress)
{
    guint total = progress->plan->steps->len;
    styled_line(out, 2);
    styled_addf(out, ROLE_TEXT, "%u of %u step%s done, %u failed, %u not run",
                progress->counts[STEP_DONE], total, text_plural(total),
                progress->counts[STEP_FAILED],
                total - progress->counts[STEP_DONE] - progress->counts[STEP_FAILED]);
    FOR_EACH (const PlanStep, planned, progress->plan->steps) {
        const StepProgress *step = &progress->steps[planned->id];
        gboolean is_down =
            planned->op == ACTION_DELETE && progress_has_down(progress, planned->resource);
        if (step->status != STEP_FAILED && !is_down)
            continue;
        styled_line(out, 2);
        explain_op(out, planned->op, planned->resource);
        if (is_down)
            styled_add(out, ROLE_DANGER, "  deleted, and not yet created again");
        else
            add_status(out, step, step->ended);
    }
}

static void add_result(Styled *out, const Progress *progress, const Event *finished)
{
    gboolean complete = finished->outcome == OUTCOME_DONE;
    g_autofree char *time = text_duration(progress_seconds(progress, finished->time));
    styled_line(out, 0);
    styled_line(out, 0);
    if (complete)
        styled_addf(out, ROLE_OK, "Done in %s", time);
    else
        styled_addf(out, ROLE_DANGER, "%s after %s",
                    finished->outcome == OUTCOME_FAILED ? "Failed" : "Stopped", time);
    if (complete || progress->counts[STEP_DONE] > 0) {
        guint counts[ACTION_COUNT];
        progress_summarise(progress, complete, counts);
        styled_add(out, ROLE_TEXT, ": ");
        explain_counts(out, counts);
    }
    if (!complete)
        add_unfinished(out, progress);
}

static void report_end(G_GNUC_UNUSED Reporter *reporter, const Progress *progress,
                       const Event *finished, G_GNUC_UNUSED const GError *error)
{
    if (!finished || finished->outcome == OUTCOME_STALE || finished->outcome == OUTCOME_PASSPHRASE)
        return;
    g_autoptr(Styled) out = styled_new();
    if (plan_has_changes(progress->plan))
        add_result(out, progress, finished);
    if (finished->outcome == OUTCOME_DONE && value_count(finished->outputs) > 0) {
        styled_line(out, 0);
        styled_line(out, 0);
        styled_add(out, ROLE_STRONG, "Outputs");
        value_render(out, finished->outputs, 2);
    }
    output_styled(stdout, out);
}

const ReporterClass text_reporter = {
    .plan = report_plan,
    .diagnostic = report_diagnostic,
    .passing = output_passing,
    .step = report_step,
    .tick = report_tick,
    .end = report_end,
};

static void report_markdown(G_GNUC_UNUSED Reporter *reporter, const Plan *plan)
{
    g_autofree char *text = plan_markdown(plan);
    fputs(text, stdout);
}

const ReporterClass markdown_reporter = {
    .plan = report_markdown,
    .diagnostic = report_diagnostic,
    .end = report_end,
};
