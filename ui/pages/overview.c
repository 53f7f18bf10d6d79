/* Pages about the plan as a whole. */
#include "ui/pages/pages.h"

#include "base/each.h"
#include "base/text.h"
#include "report/diff.h"
#include "report/explain.h"

enum {
    SHOWN_DELETES = 200,
    LISTED_DECISIONS = 1000,
    CONFIRMED_DECISIONS = 6,
    NAME_COLUMN = 32
};

static void write_diagnostics(Styled *out, const App *app)
{
    FOR_EACH (const Diagnostic, diagnostic, app->browser->plan->diagnostics)
        explain_diagnostic(out, diagnostic);
    FOR_EACH (const Diagnostic, diagnostic, app->rollout ? app->rollout->diagnostics : NULL)
        explain_diagnostic(out, diagnostic);
}

static void write_failure(Styled *out, const App *app)
{
    if (app->failure) {
        styled_say(out, 0, ROLE_DANGER, "✗ ");
        styled_add(out, ROLE_TEXT, app->failure->message);
    }
    write_diagnostics(out, app);
    write_gap(out);
    styled_say(out, 0, ROLE_MUTED, "Nothing has been changed. ");
    if (!app->failure)
        write_key(out, app, "edit", "opens the first mistake; ");
    write_key(out, app, "replan", "plans again.");
}

static void write_no_changes(Styled *out, const Plan *plan)
{
    guint count = plan->summary[ACTION_SAME];
    styled_say(out, 0, ROLE_OK, "✓ ");
    styled_add(out, ROLE_STRONG, "No changes. ");
    if (count == 0)
        styled_add(out, ROLE_TEXT, "This stack has no resources.");
    else
        styled_addf(out, ROLE_TEXT, "%u resource%s as %s should be%s.", count,
                    count == 1 ? " is" : "s are", count == 1 ? "it" : "they",
                    plan->refreshed ? "" : ", going by the stored state");
}

void write_overview(Styled *out, const App *app, int width)
{
    const Plan *plan = app->browser->plan;
    if (app->failure || plan_has_errors(plan)) {
        write_failure(out, app);
        return;
    }
    if (plan->partial) {
        styled_say(out, 0, ROLE_MUTED,
                   "Reading the program, the state and what is live. Nothing is changed.");
        return;
    }
    if (plan_has_changes(plan)) {
        explain_consent(out, plan);
        write_gap(out);
        explain_consent_hazards(out, plan);
    } else {
        write_no_changes(out, plan);
    }
    if (each_at(plan->output_changes, 0)) {
        write_gap(out);
        styled_say(out, 0, ROLE_STRONG, "Stack outputs");
        diff_render(out, plan->output_changes, &(DiffStyle){.width = (guint)width});
    }
    write_gap(out);
    write_diagnostics(out, app);
}

void write_hazards(Styled *out, const App *app, G_GNUC_UNUSED int width)
{
    write_diagnostics(out, app);
    FOR_EACH (const Hazard, hazard, app->browser->plan->hazards) {
        write_gap(out);
        explain_hazard(out, hazard);
    }
    if (!out->len)
        styled_say(out, 0, ROLE_MUTED, "This plan has no hazards and no warnings.");
}

void write_all_decisions(Styled *out, const App *app, G_GNUC_UNUSED int width)
{
    explain_decisions(out, app->browser->plan);
    if (!out->len)
        styled_say(out, 0, ROLE_MUTED,
                   "None yet. Each one will be listed here, as a flag and as code.");
}

void write_decisions(Styled *out, const App *app, int width)
{
    const Plan *plan = app->browser->plan;
    if (plan->decisions->len <= LISTED_DECISIONS) {
        write_all_decisions(out, app, width);
        return;
    }
    styled_line(out, 0);
    styled_addf(out, ROLE_WARNING, "Only the first %d of %u decisions. ", LISTED_DECISIONS,
                plan->decisions->len);
    write_key(out, app, "copy", "copies all, and all are printed when you quit.");
    write_gap(out);
    explain_first_decisions(out, plan, LISTED_DECISIONS);
}

static void write_destroyed(Styled *out, const Plan *plan)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    guint count = 0;
    guint width = 0;
    FOR_EACH (PlanResource, resource, plan->resources) {
        if (action_destroys(resource->action) && !resource->implicit && count++ < SHOWN_DELETES) {
            g_ptr_array_add(shown, resource);
            width = CLAMP(text_width(resource->name), width, NAME_COLUMN);
        }
    }
    write_gap(out);
    FOR_EACH (const PlanResource, resource, shown) {
        g_autofree char *verdict = explain_verdict(resource);
        styled_line(out, 0)->hang = width + 4;
        styled_addf(out, action_role(resource->action), "%s ", action_glyph(resource->action));
        styled_addf(out, ROLE_STRONG, "%s  ", resource->name);
        styled_pad(out, width + 4);
        styled_add(out, ROLE_TEXT, verdict);
        if (resource->hazards & 1U << HAZARD_DATA_LOSS)
            styled_add(out, ROLE_DANGER, "  holds data");
    }
    if (count > SHOWN_DELETES) {
        styled_line(out, 0);
        styled_addf(out, ROLE_DANGER, "and %u more are deleted or replaced", count - SHOWN_DELETES);
    }
    write_end(out);
}

void write_confirmation(Styled *out, const App *app, G_GNUC_UNUSED int width)
{
    const Plan *plan = app->draft->plan;
    explain_consent(out, plan);
    if (plan->decisions->len) {
        gboolean few = plan->decisions->len <= CONFIRMED_DECISIONS;
        g_autofree char *flags = few ? plan_format_decisions(plan, plan->decisions) : NULL;
        explain_fact(out, "Decided");
        if (few)
            styled_add(out, ROLE_ACCENT, flags);
        else
            styled_addf(out, ROLE_ACCENT, "%u decisions", plan->decisions->len);
    }
    guint pauses = 0;
    FOR_EACH (const PlanStep, step, plan->steps)
        pauses += breakpoints_stop_at(&app->breakpoints, step);
    if (pauses || app->options->stepwise) {
        explain_fact(out, "Pauses");
        if (app->options->stepwise)
            styled_add(out, ROLE_TEXT, "before the first step");
        else
            styled_addf(out, ROLE_TEXT, "before %u step%s", pauses, text_plural(pauses));
    }
    /* After the stack and the regions, which no number of hazards may push out of sight. */
    write_gap(out);
    explain_consent_hazards(out, plan);
    write_destroyed(out, plan);
}
