/* What must go down with an object that is deleted before its successor exists. */
#include "steps/schedule.h"

#include "base/each.h"
#include "steps/worklist.h"

static gboolean can_be_taken_down(const Verdict *verdict)
{
    return verdict->goal && !verdict->excluded && verdict->live.id && !verdict->failed;
}

static void take_down(Schedule *schedule, Worklist *going, const Verdict *user, const Verdict *held)
{
    if (!can_be_taken_down(user))
        return;
    if (user->action != ACTION_REPLACE && !g_hash_table_contains(schedule->taken_down, user->urn))
        g_hash_table_insert(schedule->taken_down, (gpointer)user->urn, (gpointer)held->urn);
    if (row_of(schedule, user)->chosen_by < CHOSEN_BY_CASCADE)
        strategy_set(schedule, user, STRATEGY_DELETE_FIRST, CHOSEN_BY_CASCADE, held);
    if (!user->old->options.retain_on_delete && !verdict_is_patch(user))
        worklist_add(going, user);
}

/* When a key passes to another object, what holds the old one by that key sees no change. */
static void take_down_key_holders(Schedule *schedule, Worklist *going)
{
    const GArray *collisions = schedule->assessment->collisions;
    for (guint i = 0; i < collisions->len; i++) {
        const Collision *collision = &g_array_index(collisions, Collision, i);
        if (!collision->released || !verdict_removes(collision->holder) ||
            is_overruled(schedule, collision))
            continue;
        FOR_EACH (const Use, use, collision->holder->ties.users)
            if (use->holds && (use->user->action != ACTION_REPLACE || !use->user->certain ||
                               g_hash_table_contains(schedule->taken_down, use->user->urn)))
                take_down(schedule, going, use->user, collision->holder);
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

void cascade_spread(Schedule *schedule)
{
    g_auto(Worklist) going = worklist_init(schedule->verdicts->len);
    FOR_EACH (const Verdict, verdict, schedule->verdicts)
        if (is_replaced_delete_first(schedule, verdict) &&
            (verdict_deletes_object(verdict) || verdict->package))
            worklist_add(&going, verdict);
    take_down_key_holders(schedule, &going);
    take_down_hidden(schedule);

    FOR_EACH (const Verdict, held, going.verdicts)
        FOR_EACH (const Use, use, held->ties.users)
            if (use->holds)
                take_down(schedule, &going, use->user, held);
}
