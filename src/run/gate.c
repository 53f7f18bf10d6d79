/* The gate: a step is armed only by evidence from this run that matches the approved plan. */
#include "run/mandate.h"

#include "base/each.h"
#include "plan/departure.h"

static Mandate *find_mandate(const Run *run, const char *urn)
{
    const PlanResource *row = plan_find(run->options.plan, urn);
    Mandate *mandate = row ? mandate_of(run, row) : NULL;
    return mandate && mandate->approved->goal ? mandate : NULL;
}

const char *gate_taken_down_by(const char *urn, gpointer run)
{
    const Course *course = ((const Run *)run)->course;
    const Mandate *mandate = find_mandate(run, urn);
    if (!mandate || mandate->row->action != ACTION_REPLACE ||
        mandate->row->strategy != STRATEGY_DELETE_FIRST)
        return NULL;

    const PlanStep *delete = mandate->row->delete_step;
    gboolean has_begun =
        !course_is_open(course, delete) && course_status(course, delete) != STEP_SKIPPED;
    if (!has_begun && !course_is_awaited(course, delete))
        return NULL;
    return mandate->row->chosen_for ? mandate->row->chosen_for : urn;
}

static char *find_departure(const Run *run, const Mandate *mandate, const Verdict *verdict)
{
    if (verdict->implicit)
        return NULL;
    const Verdict *approved =
        g_hash_table_lookup(run->options.assessment->evaluation->claims, verdict->stored);
    if (approved && action_removes(approved->action))
        return g_strdup_printf("%s: the program has it after all, but its delete was approved",
                               verdict->name);
    if (!mandate && verdict->action == ACTION_SAME)
        return NULL;
    if (!mandate)
        return g_strdup_printf("%s: needs %s, which no plan could show until now", verdict->name,
                               action_name(verdict->action));
    if (mandate->approved->old != verdict->old)
        return g_strdup_printf("%s: is now another stored resource than was approved",
                               verdict->name);
    if (mandate->approved->blind) {
        gboolean is_unforeseen = run->options.allow_unforeseen && verdict->action == ACTION_CREATE;
        return is_unforeseen
                   ? NULL
                   : departure_describe(mandate->row, verdict->name, verdict->action, NULL);
    }
    if (verdict->action == ACTION_IMPORT && verdict->proposal &&
        mandate->row->apply_step == mandate->import_step)
        return g_strdup_printf("%s: now needs an update after its import", verdict->name);
    return departure_describe(mandate->row, verdict->name, verdict->action, verdict->changes);
}

static void reject(Run *run, Mandate *mandate, const Verdict *verdict)
{
    const PlanStep *step = mandate ? mandate->row->apply_step : NULL;
    if (!course_is_open(run->course, step)) {
        run_tell(run, verdict->diagnostics, 0);
        evaluation_answer(run->evaluation, verdict, FALSE);
        run_fail(run, NULL);
        return;
    }

    g_autofree char *text = diagnostics_format(verdict->diagnostics);
    mandate->unsafe_to_retry = TRUE;
    course_finish(run->course, step, FALSE);
    run_emit_step(run, step, STEP_FAILED, text, NULL);
    evaluation_answer(run->evaluation, verdict, FALSE);
    run_fail(run, step);
}

static void keep(Run *run, const Mandate *mandate, Verdict *verdict)
{
    static const char why[] = "its inputs turned out unchanged";
    if (mandate) {
        course_drop(run->course, mandate->row->delete_step, why);
        course_drop(run->course, mandate->row->apply_step, why);
    }
    if (!verdict->excluded)
        record_kept(run, verdict);
    evaluation_answer(run->evaluation, verdict, TRUE);
}

static void arm(Run *run, const Mandate *mandate)
{
    const Verdict *verdict = mandate->actual;
    if (verdict->action != ACTION_REPLACE)
        course_drop(run->course, mandate->row->delete_step, "it turned out not to need replacing");
    if (mandate->import_step)
        course_arm(run->course, mandate->import_step);

    if (mandate->import_step && !verdict->proposal &&
        mandate->row->apply_step != mandate->import_step)
        course_drop(run->course, mandate->row->apply_step, "it turned out to match already");
    else
        course_arm(run->course, mandate->row->apply_step);
}

void gate_admit(Verdict *verdict, gpointer data)
{
    Run *run = data;
    Mandate *mandate = find_mandate(run, verdict->urn);
    if (verdict->failed) {
        reject(run, mandate, verdict);
        return;
    }
    g_autofree char *departure = find_departure(run, mandate, verdict);
    if (departure) {
        run->met_unforeseen = !mandate && run->options.assessment->unknowns;
        run_stop(run, OUTCOME_DEPARTED, departure);
        return;
    }

    if (mandate)
        mandate->actual = verdict;
    if (verdict->action == ACTION_SAME || !mandate || !mandate->row->apply_step)
        keep(run, mandate, verdict);
    else if (mandate->abandoned)
        evaluation_answer(run->evaluation, verdict, FALSE);
    else
        arm(run, mandate);
}

/* It did not register because something that it needs failed or was skipped. */
static gboolean is_accounted_for(const Run *run, const Verdict *approved)
{
    if (g_hash_table_contains(run->evaluation->by_urn, approved->urn) || approved->implicit)
        return TRUE;
    FOR_EACH (const Verdict, need, approved->kin.needs)
        if (!evaluation_has_result(run->evaluation, need->urn))
            return TRUE;
    return approved->parent && !evaluation_has_result(run->evaluation, approved->parent);
}

static char *find_missing(const Run *run)
{
    const Verdict *first = NULL;
    guint count = 0;
    FOR_EACH (const Verdict, approved, run->options.assessment->verdicts) {
        if (!approved->goal || is_accounted_for(run, approved))
            continue;
        first = first ? first : approved;
        count++;
    }
    if (count <= 1)
        return first ? g_strdup_printf("the program ended without %s, which the plan has",
                                       first->name)
                     : NULL;
    return g_strdup_printf("the program ended without %s and %u more that the plan has",
                           first->name, count - 1);
}

static char *find_vanished(const Run *run)
{
    FOR_EACH (const Verdict, approved, run->options.assessment->verdicts)
        if (approved->hidden && !approved->excluded &&
            !g_hash_table_contains(run->evaluation->claims, approved->stored))
            return g_strdup_printf("%s: was undetermined, and now needs delete", approved->name);
    return NULL;
}

void gate_program_ended(Run *run)
{
    if (diagnostics_have_error(run->evaluation->monitor.diagnostics))
        return;
    g_autofree char *missing = find_missing(run);
    if (!missing) {
        missing = find_vanished(run);
        run->met_unforeseen = missing != NULL;
    }
    if (missing) {
        run_stop(run, OUTCOME_DEPARTED, missing);
        return;
    }

    FOR_EACH (const Verdict, approved, run->options.assessment->verdicts) {
        const Mandate *mandate = &run->mandates[approved->index];
        const PlanStep *step =
            mandate->row->delete_step ? mandate->row->delete_step : mandate->row->apply_step;
        if (step && (!approved->goal ||
                     (step == mandate->row->delete_step && mandate->actual && !mandate->abandoned)))
            course_arm(run->course, step);
        else if (!step && !approved->goal && !approved->excluded)
            record_refreshed(run, approved);
    }
}
