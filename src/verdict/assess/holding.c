/* Which users cannot outlive what they use. Where no verdict tells, their providers are asked. */
#include "verdict/assess/assessment.h"

#include "base/each.h"
#include "base/path.h"
#include "verdict/baseline/inquiry.h"
#include "verdict/decide/changes.h"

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
    PlanRequest request = {&user->live, inputs, user->terms.ignored, PLAN_TO_PROBE};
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
        names_contain(user->terms.ignored, use->property))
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

    FOR_EACH (Use, use, used->ties.users) {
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
        FOR_EACH (const Use, use, verdict->ties.uses)
            if (use->used->stored->place > verdict->stored->place)
                return TRUE;
    return FALSE;
}

/* In a loop, not all can go first, so it matters which of the leftovers really hold. */
static void survey_leftovers(Survey *survey, const GPtrArray *verdicts)
{
    FOR_EACH (const Verdict, verdict, verdicts) {
        if (verdict->goal || verdict->ties.owner || !verdict_deletes_object(verdict))
            continue;
        FOR_EACH (Use, use, verdict->ties.uses)
            if (use->property)
                loop_work(survey->baseline->setup.loop, ask_provider, take_answer,
                          g_memdup2(&(Probe){.survey = survey, .use = use}, sizeof(Probe)));
    }
}

void assessment_find_holding(Assessment *assessment)
{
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
