#include "ui/commands/commands.h"

#include "base/each.h"

static void take_decision(App *app, const Dialog *dialog)
{
    decide_one(app, &dialog_item(dialog)->decision);
}

static void offer(Dialog *dialog, const char *label, const char *note, Decision decision)
{
    dialog_add_item(dialog, label, note)->decision = decision;
}

static gboolean could_be_renamed(const PlanResource *old, const PlanResource *new)
{
    return old->action == ACTION_DELETE && !old->superseded && new->action == ACTION_CREATE &&
           old->type == new->type;
}

static gboolean could_be_one(const PlanResource *a, const PlanResource *b)
{
    return could_be_renamed(a, b) || could_be_renamed(b, a);
}

const char *why_not_rename(const App *app)
{
    if (why_not_decide_selected(app))
        return why_not_decide_selected(app);
    const PlanResource *resource = app->browser->resource;
    FOR_EACH (const PlanResource, other, app->draft->plan->resources)
        if (could_be_one(resource, other))
            return NULL;
    return "A rename needs a delete and a create of one type.";
}

static Decision renaming(const Plan *plan, const PlanResource *old, const PlanResource *new)
{
    return (Decision){DECISION_RENAME, .name = plan_flag_name(plan, old),
                      .other = plan_flag_name(plan, new)};
}

/* Accepts what the plan offers for the resources in scope; FALSE if it offers nothing. */
static gboolean accept_offered_renames(App *app)
{
    const Plan *plan = app->draft->plan;
    g_autoptr(GPtrArray) scope = browser_scope(app->browser);
    g_autofree gboolean *in_scope = g_new0(gboolean, plan->resources->len);
    FOR_EACH (const PlanResource, resource, scope)
        in_scope[resource->index] = TRUE;
    g_autoptr(Decisions) decisions = g_array_copy(plan->decisions);
    FOR_EACH (const PlanResource, old, plan->resources) {
        const PlanResource *new = old->rename_to ? plan_find(plan, old->rename_to) : NULL;
        if (new && (in_scope[old->index] || in_scope[new->index])) {
            Decision decision = renaming(plan, old, new);
            g_array_append_val(decisions, decision);
        }
    }
    if (decisions->len == plan->decisions->len)
        return FALSE;
    decide(app, amendment_take(g_steal_pointer(&decisions)));
    return TRUE;
}

void do_rename(App *app)
{
    if (accept_offered_renames(app))
        return;
    const Plan *plan = app->draft->plan;
    const PlanResource *resource = app->browser->resource;
    gboolean is_old = resource->action == ACTION_DELETE;
    Dialog *dialog = dialog_new(IN_PICKER, "%s %s", resource->name,
                                is_old ? "is now called" : "used to be called");
    dialog->accept = take_decision;
    FOR_EACH (const PlanResource, other, plan->resources)
        if (could_be_one(resource, other))
            offer(dialog, other->name, other->id,
                  is_old ? renaming(plan, resource, other) : renaming(plan, other, resource));
    app_open(app, dialog);
}

const char *why_not_ignore(const App *app)
{
    if (why_not_decide_selected(app))
        return why_not_decide_selected(app);
    const PlanResource *resource = app->browser->resource;
    gboolean changes = resource->action == ACTION_UPDATE || resource->action == ACTION_REPLACE ||
                       resource_updates_import(resource);
    return changes && each_at(resource->changes, 0) ? NULL
                                                    : "It has no changed property to ignore.";
}

static gboolean changes_property(const PlanResource *resource, const char *path)
{
    FOR_EACH (const Change, change, resource->changes)
        if (change->path == path)
            return TRUE;
    return FALSE;
}

static void ignore_in_scope(App *app, const Dialog *dialog)
{
    const Plan *plan = app->draft->plan;
    Decision decision = dialog_item(dialog)->decision;
    Decisions *decisions = decisions_with(plan->decisions, &decision);
    g_autoptr(GPtrArray) scope = browser_scope(app->browser);
    FOR_EACH (const PlanResource, resource, scope) {
        decision.name = plan_flag_name(plan, resource);
        if (decision.name != dialog_item(dialog)->decision.name &&
            changes_property(resource, decision.path))
            g_array_append_val(decisions, decision);
    }
    decide(app, amendment_take(decisions));
}

void do_ignore(App *app)
{
    const PlanResource *resource = app->browser->resource;
    gboolean marked = g_hash_table_size(app->browser->marks) > 0;
    Dialog *dialog = dialog_new(IN_PICKER, "Keep as it is, in %s%s", resource->name,
                                marked ? " and all marked" : "");
    dialog->accept = ignore_in_scope;
    FOR_EACH (const Change, change, resource->changes)
        offer(dialog, change->path, change->forces_replace ? "forces the replace" : NULL,
              (Decision){DECISION_IGNORE, plan_flag_name(app->draft->plan, resource),
                         .path = change->path});
    app_open(app, dialog);
}

/* The selected resource's hazards; or all of them, if it has none. */
static gboolean is_at_hand(const App *app, const Hazard *hazard)
{
    const PlanResource *resource = app->browser->resource;
    return !resource || !resource->hazards || g_ptr_array_find(hazard->resources, resource, NULL);
}

const char *why_not_fix(const App *app)
{
    if (why_not_decide(app))
        return why_not_decide(app);
    Decision decision;
    FOR_EACH (const Hazard, hazard, app->draft->plan->hazards)
        FOR_EACH (const char, fix, is_at_hand(app, hazard) ? hazard->fixes : NULL)
            if (decision_parse_flag(fix, &decision, NULL))
                return NULL;
    return "No hazard here has a fix that a key can apply.";
}

void do_fix(App *app)
{
    Dialog *dialog = dialog_new(IN_PICKER, "Fix a hazard");
    dialog->accept = take_decision;
    Decision decision;
    FOR_EACH (const Hazard, hazard, app->draft->plan->hazards)
        FOR_EACH (const char, fix, is_at_hand(app, hazard) ? hazard->fixes : NULL)
            if (decision_parse_flag(fix, &decision, NULL))
                offer(dialog, fix, hazard->message, decision);
    app_open(app, dialog);
}
