/* The order of each replace. Strongest first, it comes from the operator, a collision, the cascade
 * from what it holds, a dependent that is asked to be created first, its option, its provider, and
 * its ecosystem. A resource that stays has an order too, in case a cascade reaches it. */
#include "steps/schedule.h"

#include "base/each.h"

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

typedef struct {
    Schedule *schedule;
    ChosenBy asked_by;
    GPtrArray *queue;
    gboolean *queued;
} Spread;

static void enqueue(GPtrArray *queue, gboolean *queued, const Verdict *verdict)
{
    if (!queued[verdict->index])
        g_ptr_array_add(queue, (gpointer)verdict);
    queued[verdict->index] = TRUE;
}

static void spread_to(Spread *spread, const Verdict *needed, const Verdict *dependent)
{
    const PlanResource *row = row_of(spread->schedule, needed);
    if (row->strategy == STRATEGY_DELETE_FIRST && row->chosen_by < spread->asked_by &&
        row->chosen_by < CHOSEN_BY_COLLISION)
        strategy_set(spread->schedule, needed, STRATEGY_CREATE_FIRST, CHOSEN_BY_DEPENDENT,
                     dependent);
    if (row->strategy == STRATEGY_CREATE_FIRST)
        enqueue(spread->queue, spread->queued, needed);
}

static void spread_create_first(Schedule *schedule, ChosenBy asked_by)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autofree gboolean *queued = g_new0(gboolean, schedule->verdicts->len);
    Spread spread = {schedule, asked_by, queue, queued};
    FOR_EACH (const Verdict, verdict, schedule->verdicts) {
        const PlanResource *row = row_of(schedule, verdict);
        if (verdict->goal && row->strategy == STRATEGY_CREATE_FIRST && row->chosen_by == asked_by)
            enqueue(queue, queued, verdict);
    }
    FOR_EACH (const Verdict, verdict, queue) {
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (use->holds && use->used->goal)
                spread_to(&spread, use->used, verdict);
        FOR_EACH (const Verdict, need,
                  verdict->action == ACTION_REPLACE ? verdict->kin.needs : NULL)
            if (need->action == ACTION_REPLACE)
                spread_to(&spread, need, verdict);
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

static gboolean can_be_taken_down(const Verdict *verdict)
{
    return verdict->goal && !verdict->excluded && verdict->live.id && !verdict->failed;
}

static void take_down(Spread *cascade, const Verdict *user, const Verdict *held)
{
    Schedule *schedule = cascade->schedule;
    if (!can_be_taken_down(user))
        return;
    if (user->action != ACTION_REPLACE && !g_hash_table_contains(schedule->taken_down, user->urn))
        g_hash_table_insert(schedule->taken_down, (gpointer)user->urn, (gpointer)held->urn);
    if (row_of(schedule, user)->chosen_by < CHOSEN_BY_CASCADE)
        strategy_set(schedule, user, STRATEGY_DELETE_FIRST, CHOSEN_BY_CASCADE, held);
    if (!user->old->options.retain_on_delete && !verdict_is_patch(user))
        enqueue(cascade->queue, cascade->queued, user);
}

/* When a key passes to another object, what holds the old one by that key sees no change. */
static void take_down_key_holders(Spread *cascade)
{
    const Schedule *schedule = cascade->schedule;
    const GArray *collisions = schedule->assessment->collisions;
    for (guint i = 0; i < collisions->len; i++) {
        const Collision *collision = &g_array_index(collisions, Collision, i);
        if (!collision->released || !verdict_removes(collision->holder) ||
            is_overruled(schedule, collision))
            continue;
        FOR_EACH (const Use, use, collision->holder->ties.users)
            if (use->holds && (use->user->action != ACTION_REPLACE || !use->user->certain ||
                               g_hash_table_contains(schedule->taken_down, use->user->urn)))
                take_down(cascade, use->user, collision->holder);
    }
}

/* An undetermined resource is deleted early only on the operator's word. */
static void take_down_hidden(Schedule *schedule)
{
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (verdict->hidden && !verdict->excluded &&
            operator_strategy(schedule, verdict) == STRATEGY_DELETE_FIRST)
            g_hash_table_insert(schedule->taken_down, (gpointer)verdict->urn,
                                (gpointer)verdict->urn);
}

void strategies_cascade(Schedule *schedule)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autofree gboolean *queued = g_new0(gboolean, schedule->verdicts->len);
    Spread cascade = {schedule, CHOSEN_BY_CASCADE, queue, queued};
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (is_replaced_delete_first(schedule, verdict) &&
            (verdict_deletes_object(verdict) || verdict->package))
            enqueue(queue, queued, verdict);
    take_down_key_holders(&cascade);
    take_down_hidden(schedule);

    FOR_EACH (const Verdict, held, queue)
        FOR_EACH (const Use, use, held->ties.users)
            if (use->holds)
                take_down(&cascade, use->user, held);
}
