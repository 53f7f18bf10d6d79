#include "steps/schedule.h"

#include "base/each.h"

static void schedule_clear(Schedule *schedule)
{
    g_clear_pointer(&schedule->dag, dag_free);
    g_hash_table_unref(schedule->deadlocked);
    g_free(schedule->nodes);
    g_free(schedule->early);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Schedule, schedule_clear)

static void find_early_nodes(Schedule *schedule)
{
    schedule->early = g_new0(gboolean, schedule->node_count);
    for (guint node = 0; node < schedule->node_count; node++)
        schedule->early[node] =
            node % PART_COUNT != PART_REMOVE && node_op(schedule, node) != ACTION_SAME;
    dag_mark_ancestors(schedule->dag, schedule->early);
}

/* Only a replace has an order, and a delete that the operator moved ahead. */
static void forget_unused_strategies(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (verdict->action != ACTION_REPLACE && !is_moved_ahead(schedule, verdict))
            strategy_set(schedule, verdict, STRATEGY_NONE, CHOSEN_BY_DEFAULT, NULL);
}

/* A protected resource gets no steps: nothing may be done to it. */
static void add_steps(Schedule *schedule)
{
    for (guint i = 0; i < schedule->node_count; i++) {
        NodeStep *node = &schedule->nodes[i];
        node->last = !schedule->early[i];
        if (node->resource && node->resource->hazards & 1U << HAZARD_PROTECTED)
            node->op = ACTION_SAME;
    }
    sequence_graph(schedule->plan, schedule->dag, schedule->nodes);
}

gboolean steps_plan(Plan *plan, const Assessment *assessment, const Choices *choices,
                    GHashTable *taken_down, GError **error)
{
    steps_add_resources(plan, assessment->verdicts);
    g_auto(Schedule) schedule = {
        .plan = plan,
        .assessment = assessment,
        .verdicts = assessment->verdicts,
        .choices = choices,
        .taken_down = taken_down,
        .deadlocked = g_hash_table_new(NULL, NULL),
    };
    guint known_down = g_hash_table_size(taken_down);
    nodes_make(&schedule);
    strategies_choose(&schedule);
    for (gboolean reordered = TRUE; reordered;) {
        cascade_spread(&schedule);
        if (g_hash_table_size(taken_down) > known_down)
            return TRUE;
        g_clear_pointer(&schedule.dag, dag_free);
        schedule.dag = dag_new(schedule.node_count);
        edges_add_required(&schedule);
        if (!loops_break(&schedule, &reordered, error))
            return FALSE;
    }
    forget_unused_strategies(&schedule);

    edges_add_detaching(&schedule);
    if (!diagnostics_have_error(assessment->diagnostics) && !moves_apply(&schedule, error))
        return FALSE;
    find_early_nodes(&schedule);
    edges_add_patient(&schedule);

    hazards_find(&schedule);
    hazards_find_collisions(&schedule);
    add_steps(&schedule);
    return TRUE;
}
