/* Cycles among the required edges: broken where that is belay's to do, and else explained. */
#include "steps/schedule.h"

#include "base/each.h"
#include "base/error.h"

static char *describe_node(const Schedule *schedule, guint node)
{
    const Verdict *verdict = node_verdict(schedule, node);
    Action op = node_op(schedule, node);
    if (op == ACTION_SAME)
        return g_strdup_printf("%s (unchanged)", verdict->name);
    return g_strdup_printf("%s %s", action_name(op), verdict->name);
}

static char *describe_halves(const PlanResource *row)
{
    static const char *const sources[] = {
        [CHOSEN_BY_DEFAULT] = "by default",
        [CHOSEN_BY_PROVIDER] = "as its provider asks",
        [CHOSEN_BY_OPTION] = "by its option",
        [CHOSEN_BY_DEPENDENT] = "for a dependent's sake",
        [CHOSEN_BY_CASCADE] = "since what it holds is",
        [CHOSEN_BY_COLLISION] = "to free a unique key",
        [CHOSEN_BY_OPERATOR] = "as you decided",
    };
    return g_strdup_printf("%s is replaced %s, %s", row->name, strategy_name(row->strategy),
                           sources[row->chosen_by]);
}

static char *describe_reason(const Schedule *schedule, const Edge *edge)
{
    const Use *use = edge->subject;
    const Collision *collision = edge->subject;
    switch (edge->reason) {
    case WAIT_DEPENDENCY:
        return g_strdup_printf("%s needs %s", node_verdict(schedule, edge->to)->name,
                               node_verdict(schedule, edge->from)->name);
    case WAIT_DEPENDENT:
        return g_strdup_printf("%s still needs %s%s%s", use->user->name, use->used->name,
                               use->property ? " for " : "", use->property ? use->property : "");
    case WAIT_REPLACE:
        return describe_halves(row_of(schedule, edge->subject));
    case WAIT_KEY:
        return g_strdup_printf("%s must give up %s", collision->holder->name,
                               collision->key->description);
    default:
        return g_strdup("you decided so");
    }
}

gboolean loops_refuse(const Schedule *schedule, const Edge *closing, const Decision *decision,
                      GError **error)
{
    g_autofree char *flag = decision_format(decision);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) cycle = dag_cycle(schedule->dag, closing);
    FOR_EACH (const Edge, edge, cycle) {
        /* The edges into a relay and out of it read as one. */
        if (!node_verdict(schedule, edge->to))
            continue;
        const Edge *previous = cycle->pdata[(edge_index + cycle->len - 1) % cycle->len];
        g_autofree char *earlier = describe_node(
            schedule, node_verdict(schedule, edge->from) ? edge->from : previous->from);
        g_autofree char *later = describe_node(schedule, edge->to);
        g_autofree char *reason = describe_reason(schedule, edge);
        g_string_append_printf(text, "\n  %s before %s: %s", earlier, later, reason);
    }
    return fail_with(error, BELAY_ERROR_DECIDE, "%s would make a cycle:%s", flag, text->str);
}

static const Verdict *created_first(const Schedule *schedule, const Edge *edge)
{
    return edge->reason == WAIT_REPLACE &&
                   row_of(schedule, edge->subject)->strategy == STRATEGY_CREATE_FIRST
               ? edge->subject
               : NULL;
}

/* Deleting first frees the key or the object that the cycle waits for. */
static void reorder(Schedule *schedule, const Verdict *verdict, GHashTable *looping)
{
    const Edge *edge = NULL;
    while ((edge = dag_out(schedule->dag, node_of(verdict, PART_REMOVE), edge))) {
        if (!g_hash_table_contains(looping, edge))
            continue;
        strategy_set(schedule, verdict, STRATEGY_DELETE_FIRST,
                     edge->reason == WAIT_KEY ? CHOSEN_BY_COLLISION : CHOSEN_BY_CASCADE,
                     node_verdict(schedule, edge->to));
        return;
    }
}

static gboolean reorder_all(Schedule *schedule, const GPtrArray *edges)
{
    g_autoptr(GHashTable) looping = g_hash_table_new(NULL, NULL);
    FOR_EACH (Edge, edge, edges)
        g_hash_table_add(looping, edge);

    gboolean reordered = FALSE;
    FOR_EACH (const Edge, edge, edges) {
        const Verdict *verdict = created_first(schedule, edge);
        if (verdict && row_of(schedule, verdict)->chosen_by != CHOSEN_BY_OPERATOR) {
            reorder(schedule, verdict, looping);
            reordered = TRUE;
        }
    }
    return reordered;
}

static void drop_on_cycles(Schedule *schedule, WaitReason reason)
{
    g_autoptr(GPtrArray) edges = dag_edges_on_cycles(schedule->dag, 0);
    FOR_EACH (Edge, edge, edges) {
        edge->dropped = edge->reason == reason;
        if (edge->dropped && reason == WAIT_KEY)
            g_hash_table_add(schedule->deadlocked, (gpointer)edge->subject);
    }
}

gboolean loops_break(Schedule *schedule, gboolean *out_reordered, GError **error)
{
    g_autoptr(GPtrArray) edges = dag_edges_on_cycles(schedule->dag, 0);
    *out_reordered = reorder_all(schedule, edges);
    if (*out_reordered || edges->len == 0)
        return TRUE;

    FOR_EACH (const Edge, edge, edges) {
        const Verdict *verdict = created_first(schedule, edge);
        if (verdict)
            return loops_refuse(schedule, edge,
                                &(Decision){.kind = DECISION_CREATE_FIRST, .name = verdict->name},
                                error);
    }
    /* What is left is updates that want each other's keys, which the operator must settle; and old
     * objects that refer to each other, which can go in any order. */
    drop_on_cycles(schedule, WAIT_KEY);
    drop_on_cycles(schedule, WAIT_DEPENDENT);
    return TRUE;
}
