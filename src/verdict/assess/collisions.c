/* Which resources want a unique key that another has. */
#include "verdict/assess/assessment.h"

#include "base/each.h"

static gboolean keeps_object(const Verdict *verdict)
{
    return verdict->action == ACTION_UPDATE || verdict->action == ACTION_IMPORT;
}

static gboolean releases(const Verdict *holder, const UniqueKey *key)
{
    if (keeps_object(holder))
        return holder->proposal && !keys_contain(holder->ties.new_keys, key);
    return verdict_deletes_object(holder);
}

static void claim(GArray *collisions, KeySlot *slot, const Verdict *claimer, const UniqueKey *key)
{
    if (slot->claimer && slot->claimer != claimer) {
        g_array_append_vals(collisions, &(Collision){claimer, slot->claimer, key, .rivals = TRUE},
                            1);
        return;
    }
    slot->claimer = claimer;
    FOR_EACH (const Verdict, holder, slot->holders)
        g_array_append_vals(
            collisions, &(Collision){claimer, holder, key, .released = releases(holder, key)}, 1);
}

void assessment_find_collisions(Assessment *assessment)
{
    const Baseline *baseline = assessment->evaluation->baseline;
    gboolean any_claim = FALSE;
    FOR_EACH (Verdict, verdict, assessment->verdicts) {
        if (verdict->proposal)
            verdict->ties.new_keys = verdict_keys_of(verdict, baseline, &verdict->result);
        any_claim |= verdict->ties.new_keys != NULL;
    }
    if (!any_claim)
        return;

    g_autoptr(GHashTable) slots = key_slots_new();
    FOR_EACH (Verdict, verdict, assessment->verdicts) {
        if (verdict->live.id)
            verdict->ties.old_keys = verdict_keys_of(verdict, baseline, &verdict->live);
        const Provider *provider = verdict->moved ? verdict->old_provider : verdict->provider;
        FOR_EACH (const UniqueKey, key, verdict->ties.old_keys)
            g_ptr_array_add(key_slot_for(slots, provider, key)->holders, verdict);
    }
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        FOR_EACH (const UniqueKey, key, verdict->ties.new_keys)
            if (!keeps_object(verdict) || !keys_contain(verdict->ties.old_keys, key))
                claim(assessment->collisions, key_slot_for(slots, verdict->provider, key), verdict,
                      key);
}
