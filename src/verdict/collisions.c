/* Which resources want a unique key that another has. */
#include "verdict/assessment.h"

#include "base/each.h"

/* A key within its scope: a provider, or NULL for all of them. */
typedef struct {
    const Provider *scope;
    const char *text;
    GPtrArray *holders;
    const Verdict *claimer; /* The first. */
} Slot;

static guint slot_hash(gconstpointer slot)
{
    return g_str_hash(((const Slot *)slot)->text);
}

static gboolean slot_equal(gconstpointer left, gconstpointer right)
{
    const Slot *a = left;
    const Slot *b = right;
    return a->scope == b->scope && g_str_equal(a->text, b->text);
}

static void slot_free(gpointer slot)
{
    g_ptr_array_unref(((Slot *)slot)->holders);
    g_free(slot);
}

static Slot *slot_for(GHashTable *slots, const Provider *provider, const UniqueKey *key)
{
    Slot wanted = {.scope = key->global ? NULL : provider, .text = key->text};
    Slot *slot = g_hash_table_lookup(slots, &wanted);
    if (!slot) {
        wanted.holders = g_ptr_array_new();
        slot = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(slots, slot);
    }
    return slot;
}

gboolean keys_contain(const GPtrArray *keys, const UniqueKey *key)
{
    FOR_EACH (const UniqueKey, other, keys)
        if (g_str_equal(other->text, key->text))
            return TRUE;
    return FALSE;
}

static gboolean keeps_object(const Verdict *verdict)
{
    return verdict->action == ACTION_UPDATE || verdict->action == ACTION_IMPORT;
}

static gboolean releases(const Verdict *holder, const UniqueKey *key)
{
    if (keeps_object(holder))
        return holder->proposal && !keys_contain(holder->new_keys, key);
    return verdict_deletes_object(holder);
}

static void claim(GArray *collisions, Slot *slot, const Verdict *claimer, const UniqueKey *key)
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
            verdict->new_keys = verdict_keys_of(verdict, baseline, &verdict->result);
        any_claim |= verdict->new_keys != NULL;
    }
    if (!any_claim)
        return;

    g_autoptr(GHashTable) slots = g_hash_table_new_full(slot_hash, slot_equal, slot_free, NULL);
    FOR_EACH (Verdict, verdict, assessment->verdicts) {
        if (verdict->live.id)
            verdict->old_keys = verdict_keys_of(verdict, baseline, &verdict->live);
        const Provider *provider = verdict->moved ? verdict->old_provider : verdict->provider;
        FOR_EACH (const UniqueKey, key, verdict->old_keys)
            g_ptr_array_add(slot_for(slots, provider, key)->holders, verdict);
    }
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        FOR_EACH (const UniqueKey, key, verdict->new_keys)
            if (!keeps_object(verdict) || !keys_contain(verdict->old_keys, key))
                claim(assessment->collisions, slot_for(slots, verdict->provider, key), verdict,
                      key);
}
