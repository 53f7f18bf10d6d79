#include "ui/commands/commands.h"

#include "base/each.h"
#include "plan/trace.h"
#include "ui/pages/pages.h"

const char *why_not_plan(const App *app)
{
    if (app->options->driver->read_only)
        return "This plan was opened from a file; it can only be read.";
    return app_is_planning(app) ? "Still planning." : NULL;
}

const char *why_not_decide(const App *app)
{
    if (why_not_plan(app))
        return why_not_plan(app);
    if (!app->draft->plan)
        return "There is no plan.";
    if (app->draft->outdated)
        return "This plan has been run; plan again first.";
    if (app->rollout && app->rollout->state != ROLLOUT_PAUSED)
        return "Pause the run first.";
    return NULL;
}

const char *why_not_decide_selected(const App *app)
{
    return why_not_decide(app) ? why_not_decide(app) : why_not_select(app);
}

void decide(App *app, Amendment *amendment)
{
    app_open(app, NULL);
    if (why_not_decide(app)) {
        app_say(app, ROLE_WARNING, "%s", why_not_decide(app));
        amendment_free(amendment);
        return;
    }
    if (rollout_is_active(app->rollout))
        rollout_send(app->rollout, REQUEST_STOP, NULL);
    draft_decide(app->draft, amendment);
}

void decide_one(App *app, const Decision *decision)
{
    decide(app, amendment_take(decisions_with(app->draft->plan->decisions, decision)));
}

/* The resource whose order says which way a switch goes. */
static const PlanResource *lead_of(const App *app, const GPtrArray *scope)
{
    const PlanResource *selected = app->browser->resource;
    if (selected && resource_can_switch(selected) &&
        g_ptr_array_find((GPtrArray *)scope, selected, NULL))
        return selected;
    FOR_EACH (const PlanResource, resource, scope)
        if (resource_can_switch(resource))
            return resource;
    return NULL;
}

/* The comparison shows one resource's switch, so marks do not widen it. */
static GPtrArray *switch_scope(const App *app)
{
    if (app_context(app) != IN_COMPARISON)
        return browser_scope(app->browser);
    GPtrArray *scope = g_ptr_array_new();
    g_ptr_array_add(scope, (gpointer)app->browser->resource);
    return scope;
}

const char *why_not_switch(const App *app)
{
    if (why_not_decide_selected(app))
        return why_not_decide_selected(app);
    g_autoptr(GPtrArray) scope = switch_scope(app);
    return lead_of(app, scope) ? NULL : "Only a replace or a delete has an order to switch.";
}

void do_switch(App *app)
{
    g_autoptr(GPtrArray) scope = switch_scope(app);
    decide(app, propose_switch(app->draft->plan, lead_of(app, scope), scope));
}

void do_switch_cascade(App *app)
{
    g_autoptr(GPtrArray) cascade = trace_cascade(app->draft->plan, app->browser->resource);
    const PlanResource *lead = lead_of(app, cascade);
    if (lead)
        decide(app, propose_switch(app->draft->plan, lead, cascade));
    else
        app_say(app, ROLE_WARNING, "Nothing in this cascade is replaced.");
}

const char *why_not_compare(const App *app)
{
    if (why_not_decide_selected(app))
        return why_not_decide_selected(app);
    return app->what_if.subject ? NULL : "Only a replace or a delete has two orders.";
}

void do_compare(App *app)
{
    Dialog *dialog = dialog_new(IN_COMPARISON, "Both orders for %s", app->browser->resource->name);
    dialog->write = write_orders;

    app_open(app, dialog);
}

void do_toggle_decision(App *app, int kind)
{
    g_autoptr(GPtrArray) scope = browser_scope(app->browser);
    decide(app, propose_toggle(app->draft->plan, (DecisionKind)kind, scope));
}

const char *why_not_shift(const App *app)
{
    if (why_not_decide(app))
        return why_not_decide(app);
    return app_step(app) ? NULL : "Select a step first.";
}

void do_shift_step(App *app, int direction)
{
    const Plan *plan = app->draft->plan;
    const PlanStep *step = app_step(app);
    const PlanStep *other = each_at(plan->steps, step->id + (guint)direction);
    if (!other) {
        app_say(app, ROLE_MUTED, "It is the %s step already.", direction < 0 ? "first" : "last");
        return;
    }
    const PlanStep *earlier = direction < 0 ? step : other;
    const PlanStep *later = direction < 0 ? other : step;
    app_focus(app, PANE_STEPS);
    browser_select_step(app->browser, step);
    decide_one(app, &(Decision){DECISION_ORDER, plan_flag_name(plan, earlier->resource),
                                plan_flag_name(plan, later->resource), .op = earlier->op,
                                .other_op = later->op});
}

const char *why_not_undo(const App *app)
{
    return app->draft->undo->len ? why_not_decide(app) : "There is nothing to undo.";
}

const char *why_not_redo(const App *app)
{
    return app->draft->redo->len ? why_not_decide(app) : "There is nothing to redo.";
}

void do_undo(App *app)
{
    draft_undo(app->draft);
}

void do_redo(App *app)
{
    draft_redo(app->draft);
}

void do_replan(App *app)
{
    app_open(app, NULL);
    draft_replan(app->draft);
}
