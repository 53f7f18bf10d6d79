#include "run/mandate.h"

#include "base/each.h"
#include "base/secrets.h"
#include "base/text.h"
#include "resource/notes.h"

#define DEFAULT_PARALLEL 16

typedef struct {
    Run *run;
    Event *event;
} HeldEvent;

static void deliver(gpointer data)
{
    g_autofree HeldEvent *held = data;
    held->event->time = g_get_monotonic_time();
    held->run->options.emit(held->event, held->run->options.data);
}

/* A step is told as done only once its result is durable, so what follows from it waits too. */
static void emit(Run *run, Event *event, const char *text)
{
    event->text = text ? secrets_mask(text) : NULL;
    commits_follow(run->commits, deliver, g_memdup2(&(HeldEvent){run, event}, sizeof(HeldEvent)));
}

Action run_real_op(const Run *run, const PlanStep *step)
{
    const Verdict *actual = mandate_of(run, step->resource)->actual;
    if (!actual || (step->op != ACTION_CREATE && step->op != ACTION_UPDATE))
        return step->op;
    return actual->action == ACTION_CREATE || actual->action == ACTION_UPDATE ? actual->action
                                                                              : step->op;
}

void run_emit_step(Run *run, const PlanStep *step, StepStatus status, const char *text,
                   const Value *outputs)
{
    Event *event = event_new(EVENT_STEP);
    event->step = step->id;
    event->status = status;
    event->op = course_was_needless(run->course, step) ? ACTION_SAME : run_real_op(run, step);
    event->outputs = value_ref(outputs);
    emit(run, event, text);
}

void run_say(Run *run, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Event *event = event_new(EVENT_DIAGNOSTIC);
    event->severity = severity;
    event->text = secrets_mask(text);
    run->options.emit(event, run->options.data);
}

/* The plan has shown the warnings already. */
void run_tell(Run *run, const Diagnostics *diagnostics, guint from)
{
    for (const Diagnostic *diagnostic = NULL; (diagnostic = each_at(diagnostics, from)); from++) {
        g_autofree char *text = diagnostic_format(diagnostic);
        if (diagnostic->severity != SEVERITY_WARNING)
            run_say(run, diagnostic->severity, "%s", text);
    }
}

void run_mark(Run *run, Outcome outcome, const char *why)
{
    static const guint gravity[] = {
        [OUTCOME_STOPPED] = 1, [OUTCOME_DEPARTED] = 2, [OUTCOME_FAILED] = 3};
    if (gravity[outcome] > gravity[run->outcome])
        run->outcome = outcome;
    if (why && g_hash_table_add(run->explained, g_strdup(why)))
        g_string_append_printf(run->explanation, "%s%s", run->explanation->len ? "\n" : "", why);
}

void run_stop(Run *run, Outcome outcome, const char *why)
{
    run_mark(run, outcome, why);
    run->stopping = TRUE;
    evaluation_stop(run->evaluation);
}

void run_fail(Run *run, const PlanStep *step)
{
    run->failures++;
    if (run->options.continue_on_error && step) {
        course_abandon(run->course, step, NULL);
    } else if (run->options.attended && step && !run->stopping) {
        g_autofree char *why =
            g_strdup_printf("%s %s failed", action_name(step->op), step->resource->name);
        course_pause(run->course, why);
    } else if (!run->options.continue_on_error) {
        run_stop(run, OUTCOME_FAILED, NULL);
    }
}

static void on_status(const PlanStep *step, StepStatus status, const char *why, gpointer data)
{
    Run *run = data;
    run_emit_step(run, step, status, why, NULL);
    if (status == STEP_SKIPPED)
        record_history(run, step, status, g_get_real_time());
}

static void on_abandoned(const PlanStep *step, gpointer data)
{
    Run *run = data;
    Mandate *mandate = mandate_of(run, step->resource);
    if (action_removes(step->op))
        return;
    mandate->abandoned = TRUE;
    if (mandate->actual)
        evaluation_answer(run->evaluation, mandate->actual, FALSE);
}

static void on_paused(const char *why, gpointer run)
{
    emit(run, event_new(EVENT_PAUSED), why);
}

static void on_stalled(gpointer data)
{
    Run *run = data;
    if (course_running(run->course) == 0 && !course_is_paused(run->course))
        run_stop(run, OUTCOME_DEPARTED,
                 "the steps that are left wait for a resource that the program has not registered");
}

static void when_durable(LoopJob job, gpointer job_data, gpointer run)
{
    commits_follow(((Run *)run)->commits, job, job_data);
}

static void add_follower(Mandate *mandates, const Plan *plan, const char *leader_urn,
                         const Verdict *follower, const char *option)
{
    const PlanResource *row = leader_urn ? plan_find(plan, leader_urn) : NULL;
    Mandate *leader = row ? &mandates[row->index] : NULL;
    if (!leader || !leader->approved || !verdict_recreates(leader->approved))
        return;
    if (!leader->followers)
        leader->followers = value_new_map();
    value_map_take(leader->followers, follower->urn, value_new_string(option));
}

static Mandate *make_mandates(const RunOptions *options)
{
    Mandate *mandates = g_new0(Mandate, options->plan->resources->len);
    FOR_EACH (const PlanResource, row, options->plan->resources)
        mandates[row->index] =
            (Mandate){.row = row, .approved = each_at(options->assessment->verdicts, row->index)};
    FOR_EACH (const PlanStep, step, options->plan->steps)
        if (step->op == ACTION_IMPORT)
            mandates[step->resource->index].import_step = step;
    FOR_EACH (const Verdict, verdict, options->assessment->verdicts) {
        if (!verdict->goal || !verdict->old)
            continue;
        const Options *own = &verdict->goal->options;
        FOR_EACH (const char, urn, own->replace_with)
            add_follower(mandates, options->plan, urn, verdict, DUE_BY_REPLACE_WITH);
        add_follower(mandates, options->plan, own->deleted_with, verdict, DUE_BY_DELETED_WITH);
    }
    return mandates;
}

Run *run_new(const RunOptions *options)
{
    const Plan *plan = options->plan;
    Run *run = g_new0(Run, 1);
    run->options = *options;
    run->baseline = options->assessment->evaluation->baseline;
    g_autofree char *flags = plan_format_decisions(plan, plan->decisions);
    store_begin_run(run->baseline->setup.store, command_name(plan->command), flags);

    run->choices = choices_new(plan->decisions);
    run->course = course_new(plan, &(CourseListener){on_status, on_abandoned, on_paused, run});
    run->ledger = ledger_new(options->assessment);
    run->commits = commits_new(run->baseline->setup.store, run->baseline->setup.loop);
    run->mandates = make_mandates(options);
    run->doomed = twins_index(run);
    run->explanation = g_string_new(NULL);
    run->explained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    run->evaluation = evaluation_new(run->baseline, &(EvaluationOptions){
                                                        .command = plan->command,
                                                        .choices = run->choices,
                                                        .is_run = TRUE,
                                                        .taken_down_by = gate_taken_down_by,
                                                        .on_verdict = gate_admit,
                                                        .on_stalled = on_stalled,
                                                        .when_durable = when_durable,
                                                        .data = run,
                                                    });
    return run;
}

void run_free(Run *run)
{
    g_clear_pointer(&run->evaluation, evaluation_free);
    g_string_free(run->explanation, TRUE);
    g_hash_table_unref(run->explained);
    g_hash_table_unref(run->doomed);
    for (guint i = 0; i < run->options.plan->resources->len; i++)
        value_unref(run->mandates[i].followers);
    g_free(run->mandates);
    commits_free(run->commits);
    ledger_free(run->ledger);
    course_free(run->course);
    choices_free(run->choices);
    g_free(run);
}

static void retry(Run *run, const PlanStep *step)
{
    if (mandate_of(run, step->resource)->unsafe_to_retry) {
        run_say(run, SEVERITY_WARNING, "%s cannot be retried from this plan; stop, and plan again",
                step->resource->name);
        return;
    }
    StepStatus before = course_status(run->course, step);
    course_retry(run->course, step);
    run->failures -= course_status(run->course, step) != before;
}

static void control_step(Run *run, const Request *request, const PlanStep *step)
{
    if (request->kind == REQUEST_BREAK) {
        course_set_breakpoint(run->course, step, request->on);
    } else if (request->kind == REQUEST_RETRY) {
        retry(run, step);
    } else if (request->kind == REQUEST_SKIP) {
        if (course_is_open(run->course, step))
            run_mark(run, OUTCOME_STOPPED, "the operator skipped steps");
        course_abandon(run->course, step, "the operator skipped it");
    }
}

void run_control(Run *run, const Request *request)
{
    const PlanStep *step = each_at(run->options.plan->steps, request->step);
    switch (request->kind) {
    case REQUEST_PAUSE:
        course_pause(run->course, NULL);
        break;
    case REQUEST_CONTINUE:
        course_continue(run->course);
        emit(run, event_new(EVENT_RESUMED), NULL);
        break;
    case REQUEST_NEXT:
        course_allow(run->course, step);
        break;
    case REQUEST_BREAK_DELETES:
        course_break_before_deletes(run->course, request->on);
        break;
    case REQUEST_STOP:
    case REQUEST_CANCEL:
        run_stop(run, OUTCOME_STOPPED, NULL);
        break;
    default:
        if (step)
            control_step(run, request, step);
    }
}

static void hear_program(Run *run)
{
    const Diagnostics *diagnostics = run->evaluation->monitor.diagnostics;
    if (run->diagnostics_told < diagnostics->len) {
        run_tell(run, diagnostics, run->diagnostics_told);
        run->diagnostics_told = diagnostics->len;
        if (diagnostics_have_error(diagnostics))
            run_fail(run, NULL);
    }
    if (run->evaluation->finished && !run->program_ended && !run->stopping) {
        run->program_ended = TRUE;
        gate_program_ended(run);
    }
}

gboolean run_advance(Run *run)
{
    hear_program(run);
    guint parallel = run->options.parallel ? run->options.parallel : DEFAULT_PARALLEL;
    const PlanStep *step = NULL;
    while (!run->stopping && course_running(run->course) < parallel &&
           (step = course_start_next(run->course, run->evaluation->undecided == 0)))
        perform(run, step);
    commits_advance(run->commits);

    gboolean awaits_operator = course_is_paused(run->course) && !run->stopping &&
                               (course_open(run->course) > 0 || run->failures > 0);
    return awaits_operator || !loop_is_idle(run->baseline->setup.loop);
}

gint64 run_deadline(const Run *run)
{
    return commits_deadline(run->commits);
}

static void settle_outcome(Run *run)
{
    guint open = course_open(run->course);
    if (run->failures > 0)
        run_mark(run, OUTCOME_FAILED, NULL);
    if (open > 0 && run->outcome == OUTCOME_DONE) {
        g_autofree char *why =
            g_strdup_printf("the program never asked for what %u approved step%s would need", open,
                            text_plural(open));
        run_mark(run, OUTCOME_DEPARTED, why);
    }
    if (open == 0 && run->outcome == OUTCOME_STOPPED && run->explanation->len == 0 &&
        run->evaluation->complete)
        run->outcome = OUTCOME_DONE;
    course_close(run->course, "the run stopped before it");
}

static void store_component_outputs(gpointer urn, gpointer outputs, gpointer ledger)
{
    ledger_set_outputs(ledger, urn, outputs);
}

static void finish_state(Run *run)
{
    const Evaluation *evaluation = run->evaluation;
    g_hash_table_foreach(evaluation->component_outputs, store_component_outputs, run->ledger);
    if (evaluation->complete && evaluation->outputs)
        ledger_set_outputs(run->ledger, run->baseline->root_urn, evaluation->outputs);
    ledger_tidy(run->ledger, evaluation);
}

Event *run_conclude(Run *run)
{
    evaluation_stop(run->evaluation);
    settle_outcome(run);
    /* Otherwise outputs could name an object whose entry was lost. */
    if (!run->state_is_unsure)
        finish_state(run);
    /* A shared backend is about to build its whole checkpoint. */
    g_clear_pointer(&run->evaluation, evaluation_free);

    g_autoptr(GError) error = NULL;
    if (!store_end_run(run->baseline->setup.store, outcome_name(run->outcome), &error))
        run_mark(run, OUTCOME_FAILED, error->message);

    const Entry *root = ledger_find(run->ledger, run->baseline->root_urn);
    Event *event = event_new(EVENT_FINISHED);
    event->outcome = run->outcome;
    event->unforeseen = run->met_unforeseen && run->outcome == OUTCOME_DEPARTED;
    event->text = run->explanation->len ? secrets_mask(run->explanation->str) : NULL;
    event->outputs = root ? value_ref(root->object.outputs) : NULL;
    return event;
}

gboolean *run_settled_steps(const Run *run)
{
    gboolean *settled = g_new0(gboolean, run->options.plan->steps->len + 1);
    FOR_EACH (const PlanStep, step, run->options.plan->steps)
        settled[step->id] =
            course_status(run->course, step) == STEP_DONE || course_was_needless(run->course, step);
    return settled;
}
