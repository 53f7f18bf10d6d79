/* What the nodes of a schedule stand for. */
#include "steps/schedule.h"

#include "base/each.h"

const Verdict *node_verdict(const Schedule *schedule, guint node)
{
    return each_at(schedule->verdicts, node / PART_COUNT);
}

static Action apply_op(const Verdict *verdict)
{
    if (verdict->action == ACTION_REPLACE)
        return ACTION_CREATE;
    if (verdict->action == ACTION_IMPORT)
        return verdict->proposal || verdict->blind ? ACTION_UPDATE : ACTION_SAME;
    return action_is_op(verdict->action) && !action_removes(verdict->action) ? verdict->action
                                                                             : ACTION_SAME;
}

static Action remove_op(const Verdict *verdict)
{
    if (verdict->action != ACTION_REPLACE)
        return action_removes(verdict->action) ? verdict->action : ACTION_SAME;
    return verdict_deletes_object(verdict) || !entry_is_real(verdict->old) ? ACTION_DELETE
                                                                           : ACTION_FORGET;
}

static gboolean calls_provider(const Verdict *verdict, Action op)
{
    if (verdict_is_patch(verdict))
        return op != ACTION_FORGET;
    if (op == ACTION_DELETE)
        return verdict_deletes_object(verdict) && !verdict->ties.owner;
    return (op == ACTION_CREATE || op == ACTION_UPDATE) && (verdict->proposal || verdict->blind);
}

void nodes_make(Schedule *schedule)
{
    schedule->node_count = relay_node(schedule, choices_decisions(schedule->choices)->len);
    schedule->nodes = g_new0(NodeStep, schedule->node_count);
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        const PlanResource *row = row_of(schedule, verdict);
        const Action ops[PART_COUNT] = {
            [PART_REMOVE] = remove_op(verdict),
            [PART_ADOPT] = verdict->action == ACTION_IMPORT ? ACTION_IMPORT : ACTION_SAME,
            [PART_APPLY] = apply_op(verdict),
        };
        for (NodePart part = 0; part < PART_COUNT; part++) {
            Action op = row->implicit ? ACTION_SAME : ops[part];
            schedule->nodes[node_of(verdict, part)] =
                (NodeStep){.resource = row, .op = op, .no_call = !calls_provider(verdict, op)};
        }
    }
}

guint node_releasing(const Collision *collision)
{
    const Verdict *holder = collision->holder;
    if (!verdict_removes(holder))
        return node_of(holder, PART_APPLY);
    while (holder->ties.owner)
        holder = holder->ties.owner;
    return node_of(holder, PART_REMOVE);
}

Strategy operator_strategy(const Schedule *schedule, const Verdict *verdict)
{
    return choices_strategy(schedule->choices, verdict->name, verdict->urn);
}

gboolean is_moved_ahead(const Schedule *schedule, const Verdict *verdict)
{
    return action_removes(verdict->action) &&
           row_of(schedule, verdict)->strategy == STRATEGY_DELETE_FIRST;
}

gboolean is_replaced_delete_first(const Schedule *schedule, const Verdict *verdict)
{
    return verdict->action == ACTION_REPLACE &&
           row_of(schedule, verdict)->strategy == STRATEGY_DELETE_FIRST;
}

gboolean is_overruled(const Schedule *schedule, const Collision *collision)
{
    const Verdict *claimer = collision->claimer;
    if (operator_strategy(schedule, claimer) != STRATEGY_CREATE_FIRST)
        return FALSE;
    /* On a replace, create-first is about its own halves; another's key can still go first. */
    return claimer->action != ACTION_REPLACE || collision->holder == claimer ||
           !collision->released;
}

gboolean delete_is_awaited(const Schedule *schedule, const Verdict *verdict)
{
    for (const Edge *edge = NULL;
         (edge = dag_out(schedule->dag, node_of(verdict, PART_REMOVE), edge));)
        if (edge->to != node_of(verdict, PART_APPLY) && schedule->early[edge->to])
            return TRUE;
    return FALSE;
}
