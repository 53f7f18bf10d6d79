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

Action node_op(const Schedule *schedule, guint node)
{
    const Verdict *verdict = node_verdict(schedule, node);
    if (!verdict || row_of(schedule, verdict)->implicit)
        return ACTION_SAME;

    switch (node % PART_COUNT) {
    case PART_REMOVE:
        return remove_op(verdict);
    case PART_ADOPT:
        return verdict->action == ACTION_IMPORT ? ACTION_IMPORT : ACTION_SAME;
    default:
        return apply_op(verdict);
    }
}

/* A protected resource has no steps: nothing may be done to it. */
static Action step_op(const Schedule *schedule, guint node)
{
    const Verdict *verdict = node_verdict(schedule, node);
    gboolean is_protected = verdict && row_of(schedule, verdict)->hazards & 1U << HAZARD_PROTECTED;
    return is_protected ? ACTION_SAME : node_op(schedule, node);
}

static gboolean calls_provider(const Verdict *verdict, Action op)
{
    if (verdict_is_patch(verdict))
        return op != ACTION_FORGET;
    if (op == ACTION_DELETE)
        return verdict_deletes_object(verdict) && !verdict->ties.owner;
    return (op == ACTION_CREATE || op == ACTION_UPDATE) && (verdict->proposal || verdict->blind);
}

NodeStep *nodes_as_steps(const Schedule *schedule)
{
    NodeStep *steps = g_new(NodeStep, schedule->dag->node_count);
    for (guint node = 0; node < schedule->dag->node_count; node++) {
        const Verdict *verdict = node_verdict(schedule, node);
        Action op = step_op(schedule, node);
        steps[node] = (NodeStep){verdict ? row_of(schedule, verdict) : NULL, op,
                                 !schedule->early[node], verdict && !calls_provider(verdict, op)};
    }
    return steps;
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
