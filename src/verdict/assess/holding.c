/* Which users cannot outlive what they use. Where no verdict tells, their providers are asked. */
#include "verdict/assess/assessment.h"

#include "base/each.h"
#include "base/path.h"
#include "verdict/baseline/inquiry.h"

/* Whether a change of `property` would replace `user`. All uses through it share the answer. */
typedef struct {
    const Verdict *user;
    const char *property;
    Baseline *baseline;
    gboolean holds;
} Probe;

/* A use that waits for its probe. */
typedef struct {
    Use *use;
    const Probe *probe; /* NULL if the use is known to hold. */
    gboolean spreads;   /* The user may be deleted first in its turn. */
} Doubt;

typedef struct {
    Baseline *baseline;
    GHashTable *probes;  /* A set. */
    GHashTable *visited; /* The Verdicts whose users have been doubted. */
    GArray *doubts;
} Survey;

static guint probe_hash(gconstpointer data)
{
    const Probe *probe = data;
    return g_direct_hash(probe->user) ^ g_direct_hash(probe->property);
}

static gboolean probe_equal(gconstpointer left, gconstpointer right)
{
    const Probe *a = left;
    const Probe *b = right;
    return a->user == b->user && a->property == b->property;
}

/* Asks what would happen if the property changed to something unknown. */
static void ask_provider(gpointer data)
{
    Probe *probe = data;
    const Verdict *user = probe->user;
    g_autoptr(Value) inputs = value_merge(user->live.inputs, NULL);
    value_map_take(inputs, probe->property, value_new_unknown());

    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, probe->baseline, user->urn, user->type, NULL);
    PlanRequest request = {&user->live, inputs, user->terms.ignored, PLAN_TO_PROBE};
    const Proposal *proposal =
        inquiry_plan(&inquiry, user->old_provider ? user->old_provider : user->provider, &request);
    FOR_EACH (const char, path, proposal ? proposal->replace_paths : NULL)
        probe->holds |= path_root(path) == probe->property;
}

/* Whether the user's own verdict tells, so that there is no need to ask. */
static gboolean is_evident(Probe *probe)
{
    const Verdict *user = probe->user;
    if (!user->provider || !user->live.id || names_contain(user->terms.ignored, probe->property))
        return TRUE;
    if (!user->goal)
        return FALSE;
    if (user->goal->read_id)
        return TRUE;

    gboolean turns_unknown = FALSE;
    probe->holds = paths_overlap(user->goal->options.replace_on_changes, probe->property);
    FOR_EACH (const Change, change, user->changes) {
        probe->holds |= change->forces_replace && path_root(change->path) == probe->property;
        turns_unknown |=
            change->path == probe->property && value_kind(change->desired) == VALUE_UNKNOWN;
    }
    return probe->holds || turns_unknown;
}

static const Probe *start_probe(Survey *survey, const Use *use)
{
    Probe wanted = {use->user, use->property, survey->baseline, FALSE};
    Probe *probe = g_hash_table_lookup(survey->probes, &wanted);
    if (probe)
        return probe;
    probe = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_add(survey->probes, probe);
    if (!is_evident(probe))
        verdict_work(use->user, survey->baseline->setup.loop, ask_provider, NULL, probe);
    return probe;
}

static void doubt_users(Survey *survey, const Verdict *used, gboolean spreads)
{
    if (!g_hash_table_add(survey->visited, (gpointer)used))
        return;
    FOR_EACH (Use, use, used->ties.users) {
        if ((!spreads && use->user->action != ACTION_REPLACE) || (!use->holds && !use->property))
            continue;
        Doubt doubt = {use, use->holds ? NULL : start_probe(survey, use),
                       spreads && use->user->goal};
        g_array_append_val(survey->doubts, doubt);
    }
}

/* In rounds, since a user that holds brings its own users into doubt. */
static void settle_doubts(Survey *survey)
{
    while (survey->doubts->len > 0) {
        loop_drain(survey->baseline->setup.loop);
        gsize count = 0;
        g_autofree Doubt *round = g_array_steal(survey->doubts, &count);
        for (const Doubt *doubt = round; doubt < round + count; doubt++) {
            doubt->use->holds = !doubt->probe || doubt->probe->holds;
            if (doubt->use->holds && doubt->spreads)
                doubt_users(survey, doubt->use->user, TRUE);
        }
    }
}

/* Runs that were cut short or targeted can leave entries that refer to each other. */
static gboolean has_stored_loop(const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts)
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (use->used->stored->place > verdict->stored->place)
                return TRUE;
    return FALSE;
}

/* A leftover is taken to hold all that it uses. In a loop, not all can go first, so it matters. */
static void doubt_leftovers(Survey *survey, const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts) {
        if (verdict->goal || verdict->ties.owner || !verdict_deletes_object(verdict))
            continue;
        FOR_EACH (Use, use, verdict->ties.uses)
            if (use->property)
                g_array_append_vals(survey->doubts, &(Doubt){use, start_probe(survey, use), FALSE},
                                    1);
    }
}

void assessment_find_holding(Assessment *assessment)
{
    g_autoptr(GHashTable) probes = g_hash_table_new_full(probe_hash, probe_equal, g_free, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    Survey survey = {assessment->evaluation->baseline, probes, visited, doubts};
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        if (verdict_deletes_object(verdict))
            doubt_users(&survey, verdict,
                        verdict->action == ACTION_REPLACE || assessment->collisions->len > 0);
    settle_doubts(&survey);
    if (has_stored_loop(assessment->verdicts))
        doubt_leftovers(&survey, assessment->verdicts);
    settle_doubts(&survey);
}
