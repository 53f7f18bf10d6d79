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

static gboolean apply_order(Schedule *schedule, const Decision *order, GError **error)
{
    g_autoptr(GArray) earlier = find_steps(schedule, order->op, order->name, error);
    g_autoptr(GArray) later =
        earlier ? find_steps(schedule, order->other_op, order->other, error) : NULL;
    if (!later)
        return FALSE;

    Dag *dag = schedule->dag;
    guint first = dag->edges->len;
    for (guint i = 0; i < earlier->len; i++)
        for (guint j = 0; j < later->len; j++)
            dag_add(dag, g_array_index(earlier, guint, i), g_array_index(later, guint, j),
                    WAIT_OPERATOR, NULL);
    dag_admit(dag, first);

    for (guint i = first; i < dag->edges->len; i++)
        if (dag_edge(dag, i)->dropped)
            return loops_refuse(schedule, dag_edge(dag, i), order, error);
    return TRUE;
}

static gboolean is_moved_ahead(const Schedule *schedule, const Verdict *verdict)
{
    return action_removes(verdict->action) &&
           row_of(schedule, verdict)->strategy == STRATEGY_DELETE_FIRST;
}

/* Every create is one that the deletes themselves wait for: shows how, for one of each. */
static gboolean refuse_move(Schedule *schedule, guint create, GError **error)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        if (!is_moved_ahead(schedule, verdict))
            continue;
        Edge closing = {
            .from = node_of(verdict, PART_REMOVE), .to = create, .reason = WAIT_OPERATOR};
        g_autoptr(GPtrArray) cycle = dag_cycle(schedule->dag, &closing);
        if (cycle->len > 1)
            return loops_refuse(schedule, &closing,
                                &(Decision){.kind = DECISION_DELETE_FIRST, .name = verdict->name},
                                error);
    }
    return TRUE;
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
    const Decisions *decisions = choices_decisions(schedule->choices);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = &g_array_index(decisions, Decision, i);
        if (decision->kind == DECISION_ORDER && !apply_order(schedule, decision, error))
            return FALSE;
    }
    return move_deletes_ahead(schedule, error);
}
