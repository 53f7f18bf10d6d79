/* Which deletes and creates could be one resource under a new name. */
#include "verdict/assess/assessment.h"

#include "base/each.h"
#include "verdict/baseline/inquiry.h"

/* Where a type has no more creates than this, each is tried against each of its deletes. */
#define FEW_CREATES 4

typedef struct {
    Baseline *baseline;
    Verdict *old;
    const Verdict *arrival;
    gboolean fits;
} Pairing;

static gboolean is_departing(const Verdict *verdict)
{
    return verdict->action == ACTION_DELETE && !verdict->old->superseded;
}

static gboolean is_arriving(const Verdict *verdict)
{
    return verdict->action == ACTION_CREATE && !verdict->old && !verdict->implicit;
}

/* An unknown often comes from a resource that is being renamed too, so take it to be as it was. */
static Value *assume_unchanged(const Value *inputs, const Value *old_inputs)
{
    Value *assumed = value_merge(inputs, NULL);
    for (guint i = 0; i < value_count(inputs); i++) {
        const Value *old = value_get(old_inputs, value_key_at(inputs, i));
        if (old && value_fulfils(old, value_at(inputs, i)))
            value_replace_at(assumed, i, value_ref(old));
    }
    return assumed;
}

static void try_pairing(gpointer data)
{
    Pairing *pairing = data;
    const Verdict *arrival = pairing->arrival;
    const Object *live = &pairing->old->live;
    g_autoptr(Value) inputs = assume_unchanged(arrival->result.inputs, live->inputs);
    if (!arrival->proposal) {
        pairing->fits = !arrival->goal->custom || value_equal(inputs, live->inputs);
        return;
    }

    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, pairing->baseline, arrival->urn, arrival->type, NULL);
    const Proposal *proposal = inquiry_plan(&inquiry, arrival->provider,
                                            &(PlanRequest){live, inputs, NULL, PLAN_TO_PROBE});
    pairing->fits = proposal && !each_at(proposal->replace_paths, 0);
}

static void pair(GArray *pairings, const Verdict *old, const Verdict *arrival)
{
    if (arrival && is_departing(old) && is_arriving(arrival) && old->type == arrival->type)
        g_array_append_vals(pairings, &(Pairing){.old = (Verdict *)old, .arrival = arrival}, 1);
}

/* Pairs each delete with one create that has the same `trait`; no create is paired twice. */
static void pair_alike(GArray *pairings, const GPtrArray *verdicts, guint (*trait)(const Verdict *))
{
    g_autoptr(GHashTable) arrivals =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    FOR_EACH (Verdict, verdict, verdicts) {
        gpointer key = is_arriving(verdict) || is_departing(verdict)
                           ? GUINT_TO_POINTER(trait(verdict) + g_direct_hash(verdict->type))
                           : NULL;
        GQueue *alike = g_hash_table_lookup(arrivals, key);
        if (is_arriving(verdict) && !alike)
            g_hash_table_insert(arrivals, key, alike = g_queue_new());
        if (is_arriving(verdict))
            g_queue_push_tail(alike, verdict);
        else if (is_departing(verdict) && alike)
            pair(pairings, verdict, g_queue_pop_head(alike));
    }
}

static guint by_inputs(const Verdict *verdict)
{
    return value_hash(verdict->goal ? verdict->result.inputs : verdict->live.inputs);
}

static guint by_name(const Verdict *verdict)
{
    return g_direct_hash(verdict->name);
}

/* Two that both have keys, and do not collide, are two things. */
static void pair_the_few(GArray *pairings, const GPtrArray *verdicts)
{
    g_autoptr(GHashTable) by_type =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Verdict, verdict, verdicts) {
        GPtrArray *arrivals = g_hash_table_lookup(by_type, verdict->type);
        if (is_arriving(verdict) && !arrivals)
            g_hash_table_insert(by_type, (gpointer)verdict->type, arrivals = g_ptr_array_new());
        if (is_arriving(verdict))
            g_ptr_array_add(arrivals, verdict);
        else if (arrivals && arrivals->len <= FEW_CREATES)
            FOR_EACH (const Verdict, arrival, arrivals)
                if (!verdict->ties.old_keys || !arrival->ties.new_keys)
                    pair(pairings, verdict, arrival);
    }
}

void assessment_find_renames(Assessment *assessment)
{
    /* Likeliest first. The verdicts have the program's resources before the leftovers. */
    g_autoptr(GArray) pairings = g_array_new(FALSE, FALSE, sizeof(Pairing));
    for (guint i = 0; i < assessment->collisions->len; i++) {
        const Collision *collision = &g_array_index(assessment->collisions, Collision, i);
        pair(pairings, collision->holder, collision->claimer);
    }
    pair_alike(pairings, assessment->verdicts, by_name);
    pair_alike(pairings, assessment->verdicts, by_inputs);
    pair_the_few(pairings, assessment->verdicts);

    Baseline *baseline = assessment->evaluation->baseline;
    for (guint i = 0; i < pairings->len; i++) {
        Pairing *pairing = &g_array_index(pairings, Pairing, i);
        pairing->baseline = baseline;
        verdict_work(pairing->arrival, baseline->setup.loop, try_pairing, NULL, pairing);
    }
    loop_drain(baseline->setup.loop);

    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pairings->len; i++) {
        const Pairing *pairing = &g_array_index(pairings, Pairing, i);
        if (pairing->fits && !pairing->old->ties.rename_to &&
            g_hash_table_add(taken, (gpointer)pairing->arrival))
            pairing->old->ties.rename_to = pairing->arrival;
    }
}
