/* Which stored resources use which, and which of them cannot outlive what they use. */
#include "verdict/assessment.h"

#include "base/each.h"
#include "base/path.h"
#include "verdict/changes.h"
#include "verdict/shadow.h"

static void add_use(Verdict *user, Verdict *used, const char *property)
{
    if (!user->uses)
        user->uses = g_ptr_array_new_with_free_func(g_free);
    if (!used->users)
        used->users = g_ptr_array_new();

    gboolean is_owner = used->old->urn == user->old->options.deleted_with &&
                        used->old->superseded == user->old->superseded;
    /* What is on its way out is not worth a question, and loses nothing by going first. */
    gboolean holds = is_owner || used->old->urn == user->old->provider ||
                     (property && (!user->goal || verdict_is_patch(user)));
    Use *use = g_memdup2(&(Use){user, used, property, holds}, sizeof *use);
    g_ptr_array_add(user->uses, use);
    g_ptr_array_add(used->users, use);
    if (is_owner && verdict_deletes_object(used))
        user->owner = used;
}

static Verdict *verdict_of(const Evaluation *evaluation, const Stored *stored)
{
    return g_hash_table_lookup(evaluation->claims, stored);
}

/* References are by URN, which a superseded object shares with its successor. A user whose
 * property is already as the successor would have it has moved on. */
static gboolean has_moved_on(const Verdict *user, const Verdict *successor, const char *property)
{
    if (!user->goal || user->excluded || !property || !successor ||
        !g_ptr_array_find(user->needs, successor, NULL))
        return FALSE;
    FOR_EACH (const Change, change, user->changes)
        if (path_root(change->path) == property)
            return FALSE;
    return TRUE;
}

static void add_uses(const Evaluation *evaluation, Verdict *user, const char *urn,
                     const char *property)
{
    const Stored *stored = g_hash_table_lookup(evaluation->baseline->by_urn, urn);
    gboolean moved_on =
        stored && stored->twin && has_moved_on(user, verdict_of(evaluation, stored), property);
    for (; stored; stored = moved_on ? NULL : stored->twin) {
        Verdict *used = verdict_of(evaluation, stored);
        if (used && used->old->urn != user->old->urn &&
            (!used->implicit || used->action == ACTION_REPLACE))
            add_use(user, used, property);
    }
}

static void link_stored(const Evaluation *evaluation, Verdict *user)
{
    const Entry *old = user->old;
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; old->links && i < old->links->len; i++) {
        const Link *link = &g_array_index(old->links, Link, i);
        g_hash_table_add(linked, (gpointer)link->urn);
        add_uses(evaluation, user, link->urn, link->property);
    }

    FOR_EACH (Verdict, awaited, user->awaits)
        if (shadow_find_id(old, awaited->old))
            add_use(user, awaited, shadow_find_id(old, awaited->old));

    g_autoptr(GPtrArray) needs = entry_needs(old);
    FOR_EACH (const char, urn, needs) {
        if (!g_hash_table_contains(linked, urn))
            add_uses(evaluation, user, urn, NULL);
        Verdict *need = evaluation_claimant(evaluation, urn);
        if (!user->goal && need && !need->implicit && urn != old->parent)
            g_ptr_array_add(user->needs, need);
    }
}

typedef struct {
    Baseline *baseline;
    GHashTable *visited;
} Survey;

typedef struct {
    Survey *survey;
    Use *use;
    gboolean spreads; /* What is used may be deleted first. */
    gboolean holds;
} Probe;

static void survey_users(Survey *survey, const Verdict *used, gboolean spreads);

/* Asks what would happen if the property changed to something unknown. */
static void ask_provider(gpointer data)
{
    Probe *probe = data;
    const Verdict *user = probe->use->user;
    g_autoptr(Value) inputs = value_merge(user->live.inputs, NULL);
    value_map_take(inputs, probe->use->property, value_new_unknown());

    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, probe->survey->baseline, user->urn, user->type, NULL);
    PlanRequest request = {&user->live, inputs, user->ignored, TRUE};
    const Proposal *proposal =
        inquiry_plan(&inquiry, user->old_provider ? user->old_provider : user->provider, &request);
    FOR_EACH (const char, path, proposal ? proposal->replace_paths : NULL)
        probe->holds |= path_root(path) == probe->use->property;
}

static void take_answer(gpointer data)
{
    g_autofree Probe *probe = data;
    probe->use->holds = probe->holds;
    if (probe->holds && probe->spreads)
        survey_users(probe->survey, probe->use->user, TRUE);
}

/* Whether the verdict itself tells, so that there is no need to ask. */
static gboolean is_evident(const Use *use, gboolean *out_holds)
{
    const Verdict *user = use->user;
    *out_holds = use->holds;
    if (use->holds || !use->property || !user->provider || !user->live.id || user->goal->read_id ||
        names_contain(user->ignored, use->property))
        return TRUE;

    gboolean turns_unknown = FALSE;
    *out_holds = paths_overlap(user->goal->options.replace_on_changes, use->property);
    FOR_EACH (const Change, change, user->changes) {
        *out_holds |= change->forces_replace && path_root(change->path) == use->property;
        turns_unknown |=
            change->path == use->property && value_kind(change->desired) == VALUE_UNKNOWN;
        if (*out_holds)
            break;
    }
    return *out_holds || turns_unknown;
}

static void survey_users(Survey *survey, const Verdict *used, gboolean spreads)
{
    if (!g_hash_table_add(survey->visited, (gpointer)used))
        return;

    FOR_EACH (Use, use, used->users) {
        if (!spreads && use->user->action != ACTION_REPLACE)
            continue;
        Probe probe = {survey, use, spreads && use->user->goal, FALSE};
        Loop *loop = survey->baseline->setup.loop;
        if (!is_evident(use, &probe.holds))
            loop_work(loop, ask_provider, take_answer, g_memdup2(&probe, sizeof probe));
        else if (probe.holds)
            loop_post(loop, take_answer, g_memdup2(&probe, sizeof probe));
    }
}

/* Runs that were cut short or targeted can leave entries that refer to each other. */
static gboolean has_stored_loop(const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts)
        FOR_EACH (const Use, use, verdict->uses)
            if (use->used->stored->place > verdict->stored->place)
                return TRUE;
    return FALSE;
}

/* In a loop, not all can go first, so it matters which of the leftovers really hold. */
static void survey_leftovers(Survey *survey, const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts) {
        if (verdict->goal || verdict->owner || !verdict_deletes_object(verdict))
            continue;
        FOR_EACH (Use, use, verdict->uses)
            if (use->property)
                loop_work(survey->baseline->setup.loop, ask_provider, take_answer,
                          g_memdup2(&(Probe){.survey = survey, .use = use}, sizeof(Probe)));
    }
}

void assessment_find_uses(Assessment *assessment)
{
    gboolean matters = FALSE;
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        matters |= verdict_removes(verdict) || !verdict->goal;
    if (!matters)
        return;

    FOR_EACH (Verdict, verdict, assessment->verdicts)
        if (verdict->old)
            link_stored(assessment->evaluation, verdict);

    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Survey survey = {assessment->evaluation->baseline, visited};
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        if (verdict_deletes_object(verdict))
            survey_users(&survey, verdict,
                         verdict->action == ACTION_REPLACE || assessment->collisions->len > 0);
    loop_drain(survey.baseline->setup.loop);
    if (has_stored_loop(assessment->verdicts))
        survey_leftovers(&survey, assessment->verdicts);
    loop_drain(survey.baseline->setup.loop);
}
