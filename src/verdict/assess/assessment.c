#include "verdict/assess/assessment.h"

#include "base/each.h"
#include "verdict/evaluate/leftovers.h"
#include "verdict/evaluate/shadow.h"

#define PROGRESS_INTERVAL (60 * G_TIME_SPAN_MILLISECOND)
/* Showing progress may take one part in this many of the time. */
#define PROGRESS_SHARE 8

static int compare_verdicts(gconstpointer left, gconstpointer right)
{
    const Verdict *a = *(const Verdict *const *)left;
    const Verdict *b = *(const Verdict *const *)right;
    if (!a->goal != !b->goal)
        return a->goal ? -1 : 1;
    if (a->goal && a->goal->position.line != b->goal->position.line)
        return a->goal->position.line < b->goal->position.line ? -1 : 1;
    if (a->urn != b->urn)
        return strcmp(a->urn, b->urn);
    return a->old->key < b->old->key ? -1 : 1;
}

static GPtrArray *sorted_verdicts(const Evaluation *evaluation)
{
    GPtrArray *verdicts = g_ptr_array_copy(evaluation->verdicts, NULL, NULL);
    g_ptr_array_sort(verdicts, compare_verdicts);
    FOR_EACH (Verdict, verdict, verdicts)
        verdict->index = verdict_index;
    return verdicts;
}

static void drain(Evaluation *evaluation, AssessmentProgress on_progress, gpointer data)
{
    Loop *loop = evaluation->baseline->setup.loop;
    gint64 due = g_get_monotonic_time() + PROGRESS_INTERVAL;
    guint shown = evaluation->verdicts->len;
    while (!loop_is_idle(loop)) {
        gboolean has_news = on_progress && evaluation->verdicts->len > shown;
        loop_turn(loop, has_news ? due : NO_DEADLINE);

        if (!has_news)
            continue;
        gint64 now = g_get_monotonic_time();
        if (now < due)
            continue;
        g_autoptr(GPtrArray) verdicts = sorted_verdicts(evaluation);
        on_progress(verdicts, data);
        shown = verdicts->len;
        due = now + MAX(PROGRESS_INTERVAL, PROGRESS_SHARE * (g_get_monotonic_time() - now));
    }
}

static Diagnostics *gather_diagnostics(const Assessment *assessment)
{
    const Evaluation *evaluation = assessment->evaluation;
    Diagnostics *diagnostics = diagnostics_new();
    diagnostics_extend(diagnostics, evaluation->monitor.diagnostics);
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        diagnostics_extend(diagnostics, verdict->diagnostics);
    if (!evaluation->complete && !diagnostics_have_error(diagnostics))
        diagnostics_add(diagnostics, SEVERITY_ERROR, NO_POSITION,
                        "the program did not run to its end");
    return diagnostics;
}

Assessment *assessment_new(Baseline *baseline, const EvaluationOptions *options,
                           AssessmentProgress on_progress, gpointer data)
{
    Assessment *assessment = g_new0(Assessment, 1);
    Evaluation *evaluation = assessment->evaluation = evaluation_new(baseline, options);
    drain(evaluation, on_progress, data);
    if (evaluation->complete) {
        assessment->unknowns = shadow_unknowns(evaluation);
        leftovers_decide(evaluation, assessment->unknowns);
        drain(evaluation, on_progress, data);
    }
    evaluation_stop(evaluation);

    assessment->verdicts = sorted_verdicts(evaluation);
    assessment->diagnostics = gather_diagnostics(assessment);
    assessment->collisions = g_array_new(FALSE, FALSE, sizeof(Collision));
    /* A verdict that was refused has no index, so no graph may be built around it. */
    if (!evaluation->complete)
        g_hash_table_remove_all(evaluation->claims);
    assessment_find_collisions(assessment);
    assessment_find_uses(assessment);
    assessment_find_holding(assessment);
    assessment_find_renames(assessment);
    return assessment;
}

void assessment_free(Assessment *assessment)
{
    evaluation_free(assessment->evaluation);
    g_ptr_array_unref(assessment->verdicts);
    g_ptr_array_unref(assessment->diagnostics);
    g_array_unref(assessment->collisions);
    g_clear_pointer(&assessment->unknowns, g_ptr_array_unref);
    g_free(assessment);
}
