/* What waits for what, by each tool's rules. Neither knows of unique keys. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "base/error.h"

static Action half_op(const ForeignItem *item, Half half)
{
    const PlanResource *row = item->row;
    if (row->implicit)
        return ACTION_SAME;
    if (half == HALF_ADOPT)
        return row->imported ? ACTION_IMPORT : ACTION_SAME;
    if (row->action == ACTION_REPLACE && half == HALF_REMOVE)
        return item->keeps_old ? ACTION_FORGET : ACTION_DELETE;
    if (row->action == ACTION_REPLACE)
        return item->adopts_new ? ACTION_SAME : ACTION_CREATE;
    gboolean fits = action_removes(row->action) == (half == HALF_REMOVE);
    return fits && action_is_op(row->action) && row->action != ACTION_IMPORT ? row->action
                                                                             : ACTION_SAME;
}

static gboolean has_step(const Forecast *forecast, const PlanResource *row, Half half)
{
    return forecast->nodes[half_of(row, half)].op != ACTION_SAME;
}

/* The creates wait behind this node for the deletes that the operator moved ahead. */
static guint barrier(const Forecast *forecast)
{
    return forecast->dag->node_count - 1;
}

static void make_nodes(Forecast *forecast)
{
    forecast->dag = dag_new(forecast->plan->resources->len * HALF_COUNT + 1);
    forecast->nodes = g_new0(NodeStep, forecast->dag->node_count);
    FOR_EACH (const ForeignItem, item, forecast->foreign->items) {
        for (Half half = 0; half < HALF_COUNT; half++) {
            Action op = half_op(item, half);
            forecast->nodes[half_of(item->row, half)] =
                (NodeStep){.resource = item->row,
                           .op = op,
                           .no_call = op == ACTION_FORGET || item->row->component ||
                                      forecast->plan->command == COMMAND_REFRESH};
        }
    }
}

static void add_own_edges(Forecast *forecast, const PlanResource *row)
{
    guint remove = half_of(row, HALF_REMOVE), adopt = half_of(row, HALF_ADOPT),
          apply = half_of(row, HALF_APPLY);
    if (row->imported)
        dag_add(forecast->dag, adopt, apply, WAIT_DEPENDENCY, NULL);
    if (row->action != ACTION_REPLACE)
        return;
    if (row->strategy == STRATEGY_CREATE_FIRST)
        dag_add(forecast->dag, apply, remove, WAIT_REPLACE, NULL);
    else
        dag_add(forecast->dag, remove, apply, WAIT_REPLACE, NULL);
}

/* What Pulumi keeps, or deletes at the end, does not hold up a delete-first replace. */
static gboolean holds_up_delete(const Forecast *forecast, const PlanResource *user,
                                const PlanResource *held)
{
    return forecast->plan->tool != TOOL_PULUMI || user->strategy == STRATEGY_DELETE_FIRST ||
           held->action != ACTION_REPLACE || held->strategy != STRATEGY_DELETE_FIRST;
}

static void add_common_edges(Forecast *forecast, const ForeignItem *item)
{
    const PlanResource *row = item->row;
    const PlanResource *parent = plan_find(forecast->plan, row->parent);
    guint start = half_of(row, row->action == ACTION_IMPORT ? HALF_ADOPT : HALF_APPLY);
    FOR_EACH (const PlanResource, needed, row_has_new(row) ? row->dependencies : NULL)
        dag_add(forecast->dag, half_of(needed, HALF_APPLY), start, WAIT_DEPENDENCY, NULL);
    if (parent && row_has_new(row))
        dag_add(forecast->dag, half_of(parent, HALF_APPLY), start, WAIT_DEPENDENCY, NULL);
    FOR_EACH (const PlanResource, held, item->held)
        if (holds_up_delete(forecast, row, held))
            dag_add(forecast->dag, half_of(row, HALF_REMOVE), half_of(held, HALF_REMOVE),
                    WAIT_DEPENDENT, NULL);
}

/* For each row, whether it has create_before_destroy: as a replace shows, or by inheritance. */
static gboolean *find_late_deletes(const Forecast *forecast)
{
    gboolean *late = g_new0(gboolean, forecast->plan->resources->len);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    FOR_EACH (ForeignItem, item, forecast->foreign->items) {
        late[item_index] = item->row->strategy == STRATEGY_CREATE_FIRST || item->row->superseded;
        if (late[item_index])
            g_ptr_array_add(queue, item);
    }
    FOR_EACH (const ForeignItem, item, queue) {
        FOR_EACH (const PlanResource, held, item->held) {
            if (late[held->index] || held->strategy == STRATEGY_DELETE_FIRST)
                continue;
            late[held->index] = TRUE;
            g_ptr_array_add(queue, foreign_item(forecast->foreign, held));
        }
    }
    return late;
}

static void link_delete(Forecast *forecast, const gboolean *late, const PlanResource *removed,
                        const PlanResource *applied)
{
    guint remove = half_of(removed, HALF_REMOVE), apply = half_of(applied, HALF_APPLY);
    if (late[removed->index])
        dag_add(forecast->dag, apply, remove, WAIT_DEPENDENT, NULL);
    else
        dag_add(forecast->dag, remove, apply, WAIT_TOOL, NULL);
}

/* A delete comes before the changes to what it depended on, and to what depended on it;
 * create_before_destroy turns both around. */
static void add_terraform_edges(Forecast *forecast)
{
    g_autofree gboolean *late = find_late_deletes(forecast);
    FOR_EACH (const ForeignItem, item, forecast->foreign->items) {
        const PlanResource *row = item->row;
        const PlanResource *current = row->superseded ? plan_find(forecast->plan, row->urn) : row;
        if (current != row && has_step(forecast, current, HALF_APPLY))
            dag_add(forecast->dag, half_of(current, HALF_APPLY), half_of(row, HALF_REMOVE),
                    WAIT_REPLACE, NULL);
        FOR_EACH (const PlanResource, held, item->held) {
            if (has_step(forecast, held, HALF_APPLY) &&
                (!late[row->index] || has_step(forecast, row, HALF_REMOVE)))
                link_delete(forecast, late, row, held);
            if (has_step(forecast, held, HALF_REMOVE) && row_has_new(row))
                link_delete(forecast, late, held, row);
        }
    }
}

/* Pulumi keeps every delete for the end, but those that must make way for a create. */
static void keep_deletes_for_last(Forecast *forecast)
{
    Dag *dag = forecast->dag;
    g_autofree gboolean *early = g_new0(gboolean, dag->node_count);
    for (guint node = 0; node < dag->node_count; node++)
        early[node] = node % HALF_COUNT != HALF_REMOVE || node == barrier(forecast);
    dag_mark_ancestors(dag, early);
    for (guint node = 0; node < dag->node_count; node++)
        forecast->nodes[node].last = !early[node];
}

static void move_deletes_ahead(Forecast *forecast)
{
    Dag *dag = forecast->dag;
    FOR_EACH (const PlanResource, row, forecast->plan->resources)
        if (row->action == ACTION_DELETE && row->strategy == STRATEGY_DELETE_FIRST)
            dag_add(dag, half_of(row, HALF_REMOVE), barrier(forecast), WAIT_OPERATOR, NULL);
    if (!dag_in(dag, barrier(forecast), NULL))
        return;
    guint first = dag->edges->len;
    FOR_EACH (const PlanResource, row, forecast->plan->resources)
        if (has_step(forecast, row, HALF_APPLY))
            dag_add(dag, barrier(forecast), half_of(row, HALF_APPLY), WAIT_OPERATOR, NULL);
    dag_admit(dag, first);
}

static gboolean find_step(const Forecast *forecast, Action op, const char *name, guint *out_node,
                          GError **error)
{
    g_autoptr(GPtrArray) rows = plan_select(forecast->plan, name, error);
    guint count = 0;
    FOR_EACH (const PlanResource, row, rows) {
        for (Half half = 0; half < HALF_COUNT; half++) {
            if (forecast->nodes[half_of(row, half)].op != op)
                continue;
            *out_node = half_of(row, half);
            count++;
        }
    }
    return rows &&
           (count == 1 || fail_with(error, BELAY_ERROR_USAGE,
                                    "the plan has %u steps \"%s %s\", and an order needs one",
                                    count, action_name(op), name));
}

static gboolean add_order(Forecast *forecast, const Decision *order, GError **error)
{
    guint from = 0, to = 0;
    if (!find_step(forecast, order->op, order->name, &from, error) ||
        !find_step(forecast, order->other_op, order->other, &to, error))
        return FALSE;
    dag_add(forecast->dag, from, to, WAIT_OPERATOR, order);
    return TRUE;
}

static gboolean refuse_order(const Forecast *forecast, const Edge *edge, GError **error)
{
    const Decision *order = edge->subject;
    g_autoptr(GPtrArray) cycle = dag_cycle(forecast->dag, edge);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Edge, link, cycle) {
        const NodeStep *node = &forecast->nodes[link->from];
        if (node->op != ACTION_SAME)
            g_string_append_printf(text, "\n  %s %s, before", action_name(node->op),
                                   node->resource->name);
    }
    g_autofree char *flag = decision_format(order);
    return fail_with(error, BELAY_ERROR_DECIDE, "%s would make a cycle:%s\n  %s %s", flag,
                     text->str, action_name(order->op), order->name);
}

/* Of the orders that lie on a cycle, the latest is refused. */
static gboolean apply_orders(Forecast *forecast, GError **error)
{
    Dag *dag = forecast->dag;
    guint first = dag->edges->len;
    const Decisions *decisions = choices_decisions(forecast->choices);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->kind == DECISION_ORDER && !add_order(forecast, decision, error))
            return FALSE;
    }
    g_autoptr(GPtrArray) looping = dag_edges_on_cycles(dag, first);
    return looping->len == 0 || refuse_order(forecast, looping->pdata[looping->len - 1], error);
}

gboolean order_steps(Forecast *forecast, GError **error)
{
    gboolean is_pulumi = forecast->plan->tool == TOOL_PULUMI;
    make_nodes(forecast);
    FOR_EACH (const PlanResource, row, forecast->plan->resources)
        add_own_edges(forecast, row);
    guint first = forecast->dag->edges->len;
    FOR_EACH (const ForeignItem, item, forecast->foreign->items)
        add_common_edges(forecast, item);
    if (!is_pulumi)
        add_terraform_edges(forecast);
    /* Links that are only inferred may be wrong, and so form cycles. */
    dag_admit(forecast->dag, first);
    if (!apply_orders(forecast, error))
        return FALSE;
    move_deletes_ahead(forecast);
    if (is_pulumi)
        keep_deletes_for_last(forecast);
    return TRUE;
}

gboolean order_ensures(Forecast *forecast, guint earlier, guint later)
{
    if (forecast->nodes[earlier].last != forecast->nodes[later].last)
        return forecast->nodes[later].last;
    if (!forecast->precedence)
        forecast->precedence = precedence_new(forecast->dag);
    return precedence_holds(forecast->precedence, earlier, later);
}
