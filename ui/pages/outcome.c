/* Pages about a run: one step's log, and how it all ended. */
#include "ui/pages/pages.h"

#include "base/each.h"
#include "base/text.h"
#include "report/diff.h"
#include "report/explain.h"

enum {
    SHOWN_FAILURES = 20
};

static void write_status(Styled *out, const StepProgress *progress, const PlanStep *step)
{
    Role role = ROLE_TEXT;
    const char *glyph = status_glyph(progress->status, 0, &role);
    styled_line(out, 0);
    styled_addf(out, role, "%s ", progress->status == STEP_STARTED ? "▸" : glyph);
    styled_addf(out, ROLE_STRONG, "%s %s", action_name(step->op), step->resource->name);
    styled_addf(out, role, "  %s",
                progress->status == STEP_STARTED ? "running" : step_status_name(progress->status));
    if (progress->started && progress->ended) {
        g_autofree char *duration = text_duration(step_progress_seconds(progress, 0));
        styled_addf(out, ROLE_MUTED, " after %s", duration);
    }
}

static void write_note(Styled *out, const StepProgress *progress)
{
    if (!progress->note)
        return;
    styled_say(out, 2, progress->status == STEP_FAILED ? ROLE_DANGER : ROLE_MUTED, progress->note);
}

void write_log(Styled *out, const App *app, const PlanStep *step)
{
    if (!step) {
        styled_say(out, 0, ROLE_MUTED, "It has no step.");
        return;
    }
    if (rollout_status(app->rollout, step) <= STEP_READY) {
        explain_step(out, app->browser->plan, step);
        return;
    }
    const StepProgress *progress = &app->rollout->progress->steps[step->id];
    write_status(out, progress, step);
    FOR_EACH (const char, line, progress->output) {
        styled_say(out, 0, ROLE_EDGE, "│ ");
        styled_add(out, ROLE_TEXT, line);
    }
    write_note(out, progress);
    if (progress->status == STEP_FAILED && rollout_is_active(app->rollout)) {
        styled_line(out, 2);
        write_key(out, app, "retry", "retries it   ");
        write_key(out, app, "skip", "skips it and what waits for it   ");
        write_key(out, app, "stop", "stops");
    }
}

OutcomeLook outcome_look(const Rollout *rollout)
{
    switch (rollout->finished->outcome) {
    case OUTCOME_DONE:
        return (OutcomeLook){ROLE_OK, "✓ Done", "✓ done"};
    case OUTCOME_FAILED:
        return (OutcomeLook){ROLE_DANGER, "✗ Failed", "✗ failed"};
    default:
        return (OutcomeLook){ROLE_WARNING, "■ Stopped", "■ stopped"};
    }
}

static void write_verdict(Styled *out, const Rollout *rollout)
{
    const Progress *progress = rollout->progress;
    Outcome outcome = rollout->finished->outcome;
    g_autofree char *duration = text_duration(progress_seconds(progress, rollout->finished->time));
    styled_say(out, 0, outcome_look(rollout).role, outcome_look(rollout).heading);
    guint total = progress->plan->steps->len;
    styled_addf(out, ROLE_TEXT, "  %u of %u step%s in %s", progress->counts[STEP_DONE], total,
                text_plural(total), duration);
    if (progress->counts[STEP_SKIPPED])
        styled_addf(out, ROLE_MUTED, ", %u %s", progress->counts[STEP_SKIPPED],
                    outcome == OUTCOME_DONE ? "not needed" : "not run");

    if (progress->counts[STEP_DONE]) {
        guint done[ACTION_COUNT];
        progress_summarise(progress, outcome == OUTCOME_DONE, done);
        styled_line(out, 2);
        explain_counts(out, done);
    }
    if (rollout->finished->text)
        styled_say(out, 2, ROLE_TEXT, rollout->finished->text);
}

static void write_loose_ends(Styled *out, const Rollout *rollout)
{
    guint shown = 0;
    FOR_EACH (const PlanStep, step, rollout->progress->plan->steps) {
        const StepProgress *progress = &rollout->progress->steps[step->id];
        if (progress->status == STEP_FAILED && shown++ < SHOWN_FAILURES) {
            write_status(out, progress, step);
            write_note(out, progress);
        }
    }
    FOR_EACH (const PlanResource, resource, rollout->progress->plan->resources) {
        if (progress_has_down(rollout->progress, resource)) {
            styled_say(out, 0, ROLE_DANGER, "▼ ");
            styled_add(out, ROLE_STRONG, resource->name);
            styled_add(out, ROLE_TEXT, " is down: it was deleted, and not created again");
        }
    }
    FOR_EACH (const Diagnostic, diagnostic, rollout->diagnostics)
        explain_diagnostic(out, diagnostic);
}

void write_ending(Styled *out, const App *app, G_GNUC_UNUSED int width)
{
    const Event *finished = app->rollout->finished;
    write_verdict(out, app->rollout);
    write_gap(out);
    write_loose_ends(out, app->rollout);
    if (value_count(finished->outputs)) {
        write_gap(out);
        styled_say(out, 0, ROLE_STRONG, "Outputs");
        value_render(out, finished->outputs, 2);
    }
    write_end(out);
}
