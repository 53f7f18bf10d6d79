#include "verdict/evaluate/head_start.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/decide/decide.h"
#include "verdict/evaluate/prefetch.h"
#include "verdict/evaluate/providers.h"

/* A verdict that the program has not asked for, and that no plan shows. */
typedef struct {
    Evaluation *evaluation;
    Verdict *verdict;
} Rehearsal;

static void configure(gpointer data)
{
    const Rehearsal *rehearsal = data;
    Baseline *baseline = rehearsal->evaluation->baseline;
    PackageSpec spec = verdict_package_spec(rehearsal->verdict, baseline);
    /* The program may have moved on to another version, so nothing is downloaded for a guess. */
    if (packages_have(baseline->setup.packages, &spec))
        verdict_decide(rehearsal->verdict, baseline, COMMAND_UP);
}

static void refresh(gpointer data)
{
    g_autofree Rehearsal *rehearsal = data;
    Evaluation *evaluation = rehearsal->evaluation;
    Verdict *verdict = rehearsal->verdict;
    if (!verdict->failed && !evaluation->finished) {
        /* A provider warns only the first to configure it. */
        diagnostics_extend(evaluation->monitor.diagnostics, verdict->diagnostics);
        if (verdict->action == ACTION_SAME)
            prefetch_start(evaluation, verdict);
    }
    verdict_free(verdict);
}

/* Other settings, or none where there were some, may be those of a provider that the program has
 * dropped. The stored ones can have more: the plugin's defaults. */
static gboolean is_configured_as_stored(const Goal *goal, const Entry *entry)
{
    g_autoptr(Value) stored = value_merge(entry->object.inputs, NULL);
    value_map_take(stored, PROVIDER_INTERNAL_KEY, NULL);
    value_map_take(stored, "version", NULL);
    g_autoptr(Value) updated = value_merge(stored, goal->inputs);
    return value_equal(stored, updated) &&
           (value_count(goal->inputs) > 0 || value_count(stored) == 0);
}

static Goal *likely_goal(const Baseline *baseline, const Entry *entry)
{
    const char *package = type_package(entry->type);
    const char *version = entry->urn == providers_default_urn(&baseline->setup, package, NULL)
                              ? NULL
                              : intern(value_string(value_get(entry->object.inputs, "version")));
    if (entry->urn != providers_default_urn(&baseline->setup, package, version))
        return NULL;
    g_autoptr(Goal) goal = providers_default_goal(baseline->program, entry->urn, version, NULL);
    return goal && is_configured_as_stored(goal, entry) ? g_steal_pointer(&goal) : NULL;
}

void head_start_give(Evaluation *evaluation)
{
    Baseline *baseline = evaluation->baseline;
    FOR_EACH (Stored, stored, baseline->stored) {
        const Entry *entry = stored->entry;
        Goal *goal = type_is_provider(entry->type) && !entry->superseded
                         ? likely_goal(baseline, entry)
                         : NULL;
        if (!goal)
            continue;
        Rehearsal rehearsal = {evaluation, verdict_new(entry->urn, goal)};
        rehearsal.verdict->implicit = TRUE;
        rehearsal.verdict->terms.is_guess = TRUE;
        verdict_set_stored(rehearsal.verdict, stored);
        loop_work(baseline->setup.loop, configure, refresh,
                  g_memdup2(&rehearsal, sizeof rehearsal));
    }
}
