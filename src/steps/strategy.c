/* The order of each replace. Strongest first, it comes from the operator, a collision, the cascade
 * from what it holds, a dependent that is asked to be created first, its option, its provider, and
 * its ecosystem. A resource that stays has an order too, in case a cascade reaches it. */
#include "steps/schedule.h"

#include "base/each.h"
#include "steps/worklist.h"

void strategy_set(Schedule *schedule, const Verdict *verdict, Strategy strategy, ChosenBy by,
                  const Verdict *chosen_for)
{
    PlanResource *row = row_of(schedule, verdict);
    row->strategy = strategy;
    row->chosen_by = by;
    row->chosen_for = chosen_for ? chosen_for->urn : NULL;
}

static Strategy strategy_if(gboolean delete_first)
{
    return delete_first ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
}

static void choose_alone(Schedule *schedule, const Verdict *verdict)
{
    Strategy asked = operator_strategy(schedule, verdict);
    Choice option = verdict->goal ? verdict->goal->delete_before_replace : CHOICE_UNSET;
    if (asked != STRATEGY_NONE)
        strategy_set(schedule, verdict, asked, CHOSEN_BY_OPERATOR, NULL);
    else if (option != CHOICE_UNSET)
        strategy_set(schedule, verdict, strategy_if(option == CHOICE_YES), CHOSEN_BY_OPTION, NULL);
    else if (verdict->provider_deletes_first)
        strategy_set(schedule, verdict, STRATEGY_DELETE_FIRST, CHOSEN_BY_PROVIDER, NULL);
    else if (verdict->goal)
        strategy_set(schedule, verdict,
                     strategy_if(verdict->provider && verdict->provider->deletes_first),
                     CHOSEN_BY_DEFAULT, NULL);
}

static void choose_for_own_keys(Schedule *schedule)
{
    const GArray *collisions = schedule->assessment->collisions;
    for (guint i = 0; i < collisions->len; i++) {
        const Collision *collision = &g_array_index(collisions, Collision, i);
        const Verdict *verdict = collision->claimer;
        if (collision->holder == verdict && collision->released &&
            row_of(schedule, verdict)->chosen_by != CHOSEN_BY_OPERATOR)
            strategy_set(schedule, verdict, STRATEGY_DELETE_FIRST, CHOSEN_BY_COLLISION, verdict);
    }
}

/* Whether `needed` is now created first, so that the order spreads on from it. */
static gboolean spread_to(Schedule *schedule, ChosenBy asked_by, const Verdict *needed,
                          const Verdict *dependent)
{
    const PlanResource *row = row_of(schedule, needed);
    if (row->strategy == STRATEGY_DELETE_FIRST &&
        row->chosen_by < MIN(asked_by, CHOSEN_BY_COLLISION))
        strategy_set(schedule, needed, STRATEGY_CREATE_FIRST, CHOSEN_BY_DEPENDENT, dependent);
    return row->strategy == STRATEGY_CREATE_FIRST;
}

static void spread_create_first(Schedule *schedule, ChosenBy asked_by)
{
    g_auto(Worklist) work = worklist_init(schedule->verdicts->len);
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        const PlanResource *row = row_of(schedule, verdict);
        if (row->chosen_by == asked_by && row->strategy == STRATEGY_CREATE_FIRST && verdict->goal)
            worklist_add(&work, verdict);
    }
    FOR_EACH (const Verdict, verdict, work.verdicts) {
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (use->holds && use->used->goal && spread_to(schedule, asked_by, use->used, verdict))
                worklist_add(&work, use->used);
        if (verdict->action != ACTION_REPLACE)
            continue;
        FOR_EACH (const Verdict, need, verdict->kin.needs)
            if (need->action == ACTION_REPLACE && spread_to(schedule, asked_by, need, verdict))
                worklist_add(&work, need);
    }
}

void strategies_choose(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        choose_alone(schedule, verdict);
    choose_for_own_keys(schedule);
    spread_create_first(schedule, CHOSEN_BY_OPERATOR);
    spread_create_first(schedule, CHOSEN_BY_OPTION);
}
