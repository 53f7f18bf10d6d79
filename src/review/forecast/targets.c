/* What a targeted run takes in, by each tool's rules. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "plan/advice.h"

typedef struct {
    const Forecast *forecast;
    GPtrArray *queue;
    gboolean *marked;
    GHashTable *blocks; /* The lists of siblings that are marked already. */
} Closure;

static void closure_clear(Closure *closure)
{
    g_ptr_array_unref(closure->queue);
    g_hash_table_unref(closure->blocks);
    g_free(closure->marked);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Closure, closure_clear)

static void mark(Closure *closure, const PlanResource *row)
{
    if (row && !closure->marked[row->index]) {
        closure->marked[row->index] = TRUE;
        g_ptr_array_add(closure->queue, (gpointer)row);
    }
}

/* OpenTofu and Terraform follow dependencies between blocks, not instances. */
static void mark_block(Closure *closure, const PlanResource *row)
{
    GPtrArray *siblings = foreign_item(closure->forecast->foreign, row)->siblings;
    mark(closure, row);
    if (!siblings || !g_hash_table_add(closure->blocks, siblings))
        return;
    FOR_EACH (const PlanResource, sibling, siblings)
        mark(closure, plan_find(closure->forecast->plan, sibling->urn));
}

static Closure closure_of(const Forecast *forecast, DecisionKind kind)
{
    Closure closure = {forecast, g_ptr_array_new(),
                       g_new0(gboolean, forecast->plan->resources->len),
                       g_hash_table_new(NULL, NULL)};
    FOR_EACH (const PlanResource, row, forecast->plan->resources)
        if (choices_find(forecast->choices, kind, row->name, row->urn))
            mark(&closure, row);
    return closure;
}

static GPtrArray *dependencies_of(G_GNUC_UNUSED const Forecast *forecast, const PlanResource *row)
{
    return g_ptr_array_ref(row->dependencies);
}

/* Pulumi pulls nothing in, but refuses to create without what it needs, or to delete from under
 * another delete. So those must be named too. */
static void pull_in(Closure *closure, const PlanResource *row, const GPtrArray *dependents)
{
    const Plan *plan = closure->forecast->plan;
    gboolean by_block = tool_reads_hcl(plan->tool);
    if (!row_has_new(row)) {
        FOR_EACH (const PlanResource, dependent, dependents)
            if (!row_has_new(dependent) && (!by_block || plan->command == COMMAND_DESTROY))
                mark(closure, dependent);
        return;
    }
    FOR_EACH (const PlanResource, dependency, row->dependencies) {
        if (by_block)
            mark_block(closure, dependency);
        else if (dependency->action == ACTION_CREATE)
            mark(closure, dependency);
    }
    const PlanResource *parent = plan_find(plan, row->parent);
    if (parent && parent->action == ACTION_CREATE)
        mark(closure, parent);
}

/* In a destroy, what is left out keeps what it needs; otherwise, what needs it is left out too. */
static void push_out(Closure *closure, const PlanResource *row, const GPtrArray *dependents)
{
    const Plan *plan = closure->forecast->plan;
    if (plan->command == COMMAND_DESTROY) {
        FOR_EACH (const PlanResource, dependency, row->dependencies)
            mark_block(closure, dependency);
    } else if (tool_reads_hcl(plan->tool) || row->action == ACTION_CREATE) {
        FOR_EACH (const PlanResource, dependent, dependents)
            mark_block(closure, dependent);
    }
}

static void leave_out(ForeignItem *item, GPtrArray *left_out)
{
    PlanResource *row = item->row;
    if (row->action == ACTION_SAME || row->implicit)
        return;
    g_ptr_array_add(left_out, row);
    row->excluded = TRUE;
    row->action = ACTION_SAME;
    row->strategy = STRATEGY_NONE;
    row->imported = FALSE;
    g_clear_pointer(&row->changes, g_ptr_array_unref);
    g_clear_pointer(&row->causes, g_ptr_array_unref);
}

/* OpenTofu and Terraform refuse a partial run that leaves out a moved resource. */
static void take_in_moves(Closure *in, const Closure *out)
{
    Plan *plan = in->forecast->plan;
    FOR_EACH (const PlanResource, row, plan->resources) {
        if (!advice_must_target(plan, row))
            continue;
        mark(in, row);
        if (out->marked[row->index])
            diagnostics_add(plan->diagnostics, SEVERITY_WARNING, NO_POSITION,
                            "%s will refuse to leave out %s, which has moved",
                            tool_title(plan->tool), row->name);
    }
}

void targets_apply(Forecast *forecast)
{
    gboolean has_targets = choices_have(forecast->choices, DECISION_TARGET);
    if (!has_targets && !choices_have(forecast->choices, DECISION_EXCLUDE))
        return;
    g_autoptr(GPtrArray) dependents = forecast_reverse(forecast, dependencies_of);
    g_auto(Closure) in = closure_of(forecast, DECISION_TARGET);
    g_auto(Closure) out = closure_of(forecast, DECISION_EXCLUDE);
    FOR_EACH (const PlanResource, row, out.queue)
        push_out(&out, row, dependents->pdata[row->index]);
    take_in_moves(&in, &out);
    FOR_EACH (const PlanResource, row, in.queue)
        pull_in(&in, row, dependents->pdata[row->index]);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    FOR_EACH (ForeignItem, item, forecast->foreign->items)
        if (out.marked[item_index] || (has_targets && !in.marked[item_index]))
            leave_out(item, left_out);
    edits_calm_downstream(forecast, left_out);
}
