/* The steps that the operator moved: --order, and --delete-first on a plain delete. */
#include "steps/schedule.h"

#include "base/each.h"
#include "base/error.h"

static GArray *find_steps(const Schedule *schedule, Action op, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) rows = plan_select(schedule->plan, pattern, error);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint));
    FOR_EACH (const PlanResource, row, rows)
        for (guint node = row->index * PART_COUNT; node < (row->index + 1) * PART_COUNT; node++)
            if (node_op(schedule, node) == op)
                g_array_append_val(nodes, node);

    if (rows && nodes->len == 0)
        fail_with(error, BELAY_ERROR_USAGE, "the plan has no step \"%s %s\" to order",
                  action_name(op), pattern);
    return nodes->len > 0 ? g_steal_pointer(&nodes) : NULL;
}

static void link_all(Dag *dag, const GArray *earlier, const GArray *later, const Decision *order)
{
    for (guint i = 0; i < earlier->len; i++)
        for (guint j = 0; j < later->len; j++)
            dag_add(dag, g_array_index(earlier, guint, i), g_array_index(later, guint, j),
                    WAIT_OPERATOR, order);
}

static gboolean add_order(Schedule *schedule, const Decision *order, guint relay, GError **error)
{
    g_autoptr(GArray) earlier = find_steps(schedule, order->op, order->name, error);
    g_autoptr(GArray) later =
        earlier ? find_steps(schedule, order->other_op, order->other, error) : NULL;
    if (!later)
        return FALSE;
    if (earlier->len == 1 || later->len == 1) {
        link_all(schedule->dag, earlier, later, order);
        return TRUE;
    }
    g_autoptr(GArray) between = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(between, relay);
    link_all(schedule->dag, earlier, between, order);
    link_all(schedule->dag, between, later, order);
    return TRUE;
}

/* Of the orders on a cycle, the latest is refused. */
static gboolean add_orders(Schedule *schedule, GError **error)
{
    Dag *dag = schedule->dag;
    guint first = dag->edges->len;
    const Decisions *decisions = choices_decisions(schedule->choices);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->kind == DECISION_ORDER &&
            !add_order(schedule, decision, relay_node(schedule, i), error))
            return FALSE;
    }
    g_autoptr(GPtrArray) looping = dag_edges_on_cycles(dag, first);
    const Edge *latest = each_at(looping, looping->len - 1);
    return !latest || loops_refuse(schedule, latest, latest->subject, error);
}

/* Every create is one that the deletes themselves wait for: shows how, for one of each. */
static gboolean refuse_move(Schedule *schedule, guint create, GError **error)
{
    Edge closing = {.from = barrier_node(schedule), .to = create, .reason = WAIT_OPERATOR};
    g_autoptr(GPtrArray) cycle = dag_cycle(schedule->dag, &closing);
    const Edge *into_barrier = cycle->pdata[cycle->len - 1];
    Decision move = {.kind = DECISION_DELETE_FIRST,
                     .name = node_verdict(schedule, into_barrier->from)->name};
    return loops_refuse(schedule, &closing, &move, error);
}

static gboolean move_deletes_ahead(Schedule *schedule, GError **error)
{
    Dag *dag = schedule->dag;
    guint barrier = barrier_node(schedule);
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (is_moved_ahead(schedule, verdict))
            dag_add(dag, node_of(verdict, PART_REMOVE), barrier, WAIT_OPERATOR, NULL);
    if (!dag_in(dag, barrier, NULL))
        return TRUE;

    g_autofree gboolean *comes_before = g_new0(gboolean, dag->node_count);
    comes_before[barrier] = TRUE;
    dag_mark_ancestors(dag, comes_before);

    guint unmoved = DAG_NONE;
    for (guint node = 0; node < barrier; node++) {
        if (node_op(schedule, node) != ACTION_CREATE)
            continue;
        if (comes_before[node])
            unmoved = MIN(unmoved, node);
        else
            dag_add(dag, barrier, node, WAIT_OPERATOR, NULL);
    }
    return unmoved == DAG_NONE || dag_out(dag, barrier, NULL) ||
           refuse_move(schedule, unmoved, error);
}

gboolean moves_apply(Schedule *schedule, GError **error)
{
    return add_orders(schedule, error) && move_deletes_ahead(schedule, error);
}
