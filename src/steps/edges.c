/* What waits for what. */
#include "steps/schedule.h"

#include "base/each.h"

static void wait_for_needs(Dag *dag, const Verdict *verdict, guint node)
{
    FOR_EACH (const Verdict, need, verdict->kin.needs)
        dag_add(dag, node_of(need, PART_APPLY), node, WAIT_DEPENDENCY, NULL);

    const Verdict *const others[] = {verdict->kin.parent, verdict->kin.provider};
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i] && others[i]->action != ACTION_SAME)
            dag_add(dag, node_of(others[i], PART_APPLY), node, WAIT_DEPENDENCY, NULL);
}

static void add_own_edges(Schedule *schedule, const Verdict *verdict)
{
    guint remove = node_of(verdict, PART_REMOVE);
    guint adopt = node_of(verdict, PART_ADOPT);
    guint apply = node_of(verdict, PART_APPLY);
    if (verdict->goal)
        wait_for_needs(schedule->dag, verdict, verdict->action == ACTION_IMPORT ? adopt : apply);

    if (verdict->action == ACTION_IMPORT)
        dag_add(schedule->dag, adopt, apply, WAIT_DEPENDENCY, NULL);
    else if (is_replaced_delete_first(schedule, verdict))
        dag_add(schedule->dag, remove, apply, WAIT_REPLACE, verdict);
    else if (verdict->action == ACTION_REPLACE)
        dag_add(schedule->dag, apply, remove, WAIT_REPLACE, verdict);
}

static gboolean both_go(const Use *use)
{
    return verdict_removes(use->user) && verdict_removes(use->used);
}

static void add_use_edge(Dag *dag, const Use *use, NodePart users_part)
{
    dag_add(dag, node_of(use->user, users_part), node_of(use->used, PART_REMOVE), WAIT_DEPENDENT,
            use);
}

/* These cannot give way: a cycle among them calls for another strategy. */
void edges_add_required(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        add_own_edges(schedule, verdict);
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (use->holds && both_go(use))
                add_use_edge(schedule->dag, use, PART_REMOVE);
    }

    const GArray *collisions = schedule->assessment->collisions;
    for (guint i = 0; i < collisions->len; i++) {
        const Collision *collision = &g_array_index(collisions, Collision, i);
        if (collision->released && !is_overruled(schedule, collision))
            dag_add(schedule->dag, node_releasing(collision),
                    node_of(collision->claimer, PART_APPLY), WAIT_KEY, collision);
    }
}

/* An update that needs the new half of a delete-first replace cannot come before its delete. That
 * is the common cycle, and seeing it here saves dag_admit() a search for each. */
static void add_update_edges(Schedule *schedule)
{
    g_autofree const Verdict **needed_by = g_new0(const Verdict *, schedule->verdicts->len);
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        if (verdict->action != ACTION_UPDATE || !verdict->goal)
            continue;
        FOR_EACH (const Verdict, need, verdict->kin.needs)
            needed_by[need->index] = verdict;
        FOR_EACH (const Use, use, verdict->ties.uses) {
            gboolean comes_after = needed_by[use->used->index] == verdict &&
                                   is_replaced_delete_first(schedule, use->used);
            if (verdict_removes(use->used) && !comes_after)
                add_use_edge(schedule->dag, use, PART_APPLY);
        }
    }
}

/* An object keeps its old entry until it has its new one, and until its users can refer to that. */
static void add_handover_edges(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        const Verdict *heir = verdict->terms.taken_over_by;
        if (!heir || heir->action != ACTION_IMPORT || !verdict_removes(verdict))
            continue;
        guint forget = node_of(verdict, PART_REMOVE);
        dag_add(schedule->dag, node_of(heir, PART_ADOPT), forget, WAIT_DEPENDENCY, NULL);
        dag_add(schedule->dag, node_of(heir, PART_APPLY), forget, WAIT_DEPENDENCY, NULL);
    }
}

/* A delete waits until its users have let go, unless they can only do so after it. */
void edges_add_detaching(Schedule *schedule)
{
    Dag *dag = schedule->dag;
    guint first = dag->edges->len;
    for (guint i = 0; i < first; i++)
        if (dag_edge(dag, i)->dropped && dag_edge(dag, i)->reason == WAIT_DEPENDENT)
            add_use_edge(dag, dag_edge(dag, i)->subject, PART_REMOVE);
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (!use->holds && both_go(use))
                add_use_edge(dag, use, PART_REMOVE);
    dag_admit(dag, first);

    first = dag->edges->len;
    add_update_edges(schedule);
    dag_admit(dag, first);

    first = dag->edges->len;
    add_handover_edges(schedule);
    dag_admit(dag, first);
}

/* A delete-first replace that nothing else waits for takes its object down as late as it can. By
 * then its inputs are known, so it may prove needless. Only its own create follows such a delete,
 * and that waits for the same steps, so these edges close no cycle. */
void edges_add_patient(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        if (!is_replaced_delete_first(schedule, verdict))
            continue;
        if (delete_is_awaited(schedule, verdict))
            row_of(schedule, verdict)->certain = TRUE;
        else
            wait_for_needs(schedule->dag, verdict, node_of(verdict, PART_REMOVE));
    }
}
