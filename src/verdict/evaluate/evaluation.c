#include "verdict/evaluate/evaluation.h"

#include "base/each.h"
#include "base/secrets.h"
#include "resource/urn.h"
#include "verdict/decide/decide.h"
#include "verdict/evaluate/identity.h"
#include "verdict/evaluate/invocation.h"
#include "verdict/evaluate/prefetch.h"
#include "verdict/evaluate/providers.h"
#include "verdict/evaluate/question.h"
#include "verdict/explain/causes.h"

typedef struct {
    LoopJob job;
    gpointer data;
} Waiter;

typedef struct {
    Evaluation *evaluation;
    Verdict *verdict;
    AnswerFunc on_answer;
    gpointer data;
    gboolean answered, ok;
    GArray *waiters;
} Registration;

static void registration_free(gpointer data)
{
    Registration *registration = data;
    verdict_free(registration->verdict);
    g_clear_pointer(&registration->waiters, g_array_unref);
    g_free(registration);
}

static Registration *add_registration(Evaluation *evaluation, Verdict *verdict)
{
    Registration *registration = g_new(Registration, 1);
    *registration = (Registration){.evaluation = evaluation, .verdict = verdict};
    g_hash_table_insert(evaluation->registrations, verdict, registration);
    return registration;
}

static void tell_program(const Registration *registration)
{
    const Verdict *verdict = registration->verdict;
    g_autoptr(Value) id = verdict_id(verdict);
    g_autoptr(Value) outputs = verdict_outputs(verdict);
    gboolean pending = !registration->evaluation->options.is_run && verdict->action != ACTION_SAME;
    registration->on_answer(&(Answer){registration->ok, verdict->urn, id, outputs,
                                      pending || verdict_is_absent(verdict)},
                            registration->data);
}

void evaluation_answer(Evaluation *evaluation, const Verdict *verdict, gboolean ok)
{
    Registration *registration = g_hash_table_lookup(evaluation->registrations, verdict);
    if (registration->answered || evaluation->stopped)
        return;
    registration->answered = TRUE;
    registration->ok = ok;

    /* By now its causes and its entry are made. */
    if (verdict->goal)
        goal_forget_origins(verdict->goal);
    if (ok && evaluation->options.is_run)
        verdict_retire(registration->verdict);
    if (registration->on_answer)
        tell_program(registration);
    for (guint i = 0; registration->waiters && i < registration->waiters->len; i++) {
        const Waiter *waiter = &g_array_index(registration->waiters, Waiter, i);
        waiter->job(waiter->data);
    }
    if (ok && evaluation->options.prefetch && type_is_provider(verdict->type))
        prefetch_start(evaluation, verdict);
}

gboolean evaluation_has_result(const Evaluation *evaluation, const char *urn)
{
    const Verdict *verdict = evaluation_find(evaluation, urn);
    const Registration *registration = g_hash_table_lookup(evaluation->registrations, verdict);
    return registration && registration->ok;
}

void evaluation_after(Evaluation *evaluation, const Verdict *verdict, LoopJob job, gpointer data)
{
    Registration *registration = g_hash_table_lookup(evaluation->registrations, verdict);
    if (!registration || registration->answered) {
        job(data);
        return;
    }
    if (!registration->waiters)
        registration->waiters = g_array_new(FALSE, FALSE, sizeof(Waiter));
    g_array_append_vals(registration->waiters, &(Waiter){job, data}, 1);
}

Verdict *evaluation_find(const Evaluation *evaluation, const char *urn)
{
    return g_hash_table_lookup(evaluation->by_urn, urn);
}

Verdict *evaluation_claimant(const Evaluation *evaluation, const char *urn)
{
    return g_hash_table_lookup(evaluation->claims,
                               g_hash_table_lookup(evaluation->baseline->by_urn, urn));
}

gboolean evaluation_any_changes(const Evaluation *evaluation, const GPtrArray *urns)
{
    FOR_EACH (const char, urn, urns) {
        const Verdict *verdict = evaluation_find(evaluation, urn);
        if (verdict && !type_is_provider(verdict->type) &&
            (verdict->action != ACTION_SAME || verdict_is_absent(verdict)))
            return TRUE;
    }
    return FALSE;
}

static void conclude(gpointer data)
{
    Registration *registration = data;
    Evaluation *evaluation = registration->evaluation;
    Verdict *verdict = registration->verdict;
    evaluation->undecided--;
    if (evaluation->stopped)
        return;

    if (!evaluation->options.is_run)
        verdict_explain(verdict, evaluation->baseline, evaluation->options.command);
    g_ptr_array_add(evaluation->verdicts, verdict);
    if (evaluation->options.on_verdict)
        evaluation->options.on_verdict(verdict, evaluation->options.data);
    else
        evaluation_answer(evaluation, verdict, !verdict->failed);
}

static void answer_refusal(gpointer data)
{
    Registration *registration = data;
    registration->evaluation->undecided--;
    evaluation_answer(registration->evaluation, registration->verdict, FALSE);
}

/* The program is never answered before its request has returned. */
static void refuse(Registration *registration)
{
    registration->evaluation->undecided++;
    loop_post(registration->evaluation->baseline->setup.loop, answer_refusal, registration);
}

static void decide(gpointer data)
{
    Registration *registration = data;
    Evaluation *evaluation = registration->evaluation;
    verdict_decide(registration->verdict, evaluation->baseline, evaluation->options.command);
}

static void dispatch(Registration *registration)
{
    Evaluation *evaluation = registration->evaluation;
    Loop *loop = evaluation->baseline->setup.loop;
    evaluation->undecided++;
    /* What is excluded stays as it is stored, so no provider is asked. */
    if (registration->verdict->excluded)
        loop_work_here(loop, decide, conclude, registration);
    else
        verdict_work(registration->verdict, loop, decide, conclude, registration);
}

void evaluation_decide_stored(Evaluation *evaluation, Verdict *verdict)
{
    dispatch(add_registration(evaluation, verdict));
}

static void ask(gpointer data)
{
    Registration *registration = data;
    Evaluation *evaluation = registration->evaluation;
    Verdict *verdict = registration->verdict;
    const Verdict *provider = verdict->kin.provider;

    if ((!provider || evaluation_has_result(evaluation, provider->urn)) &&
        question_pose(evaluation, verdict))
        dispatch(registration);
    else
        refuse(registration);
}

static gboolean find_provider(Evaluation *evaluation, Verdict *verdict)
{
    const Goal *goal = verdict->goal;
    if (!goal->custom || g_str_has_prefix(goal->type, "pulumi:"))
        return TRUE;
    ProviderWish wish = {goal->type, goal->parent, goal->provider, goal->version, goal->position};
    verdict->kin.provider = providers_choose(evaluation, &wish);
    return verdict->kin.provider != NULL;
}

static Verdict *enter(Evaluation *evaluation, Goal *goal, AnswerFunc on_answer, gpointer data)
{
    const Setup *setup = &evaluation->baseline->setup;
    const char *urn = urn_make(setup->stack, setup->project, goal->parent, goal->type, goal->name);
    Verdict *verdict = verdict_new(urn, goal);
    verdict->implicit = on_answer == NULL;
    Registration *registration = add_registration(evaluation, verdict);
    registration->on_answer = on_answer;
    registration->data = data;

    if (identity_establish(evaluation, verdict) && find_provider(evaluation, verdict))
        evaluation_after(evaluation, verdict->kin.provider, ask, registration);
    else
        refuse(registration);
    return verdict;
}

const Verdict *evaluation_enter_default(Evaluation *evaluation, Goal *goal)
{
    return enter(evaluation, goal, NULL, NULL);
}

static void on_register(Monitor *monitor, Goal *goal, AnswerFunc on_answer, gpointer data)
{
    enter((Evaluation *)monitor, goal, on_answer, data);
}

static void on_invoke(Monitor *monitor, const Invocation *invocation, AnswerFunc on_answer,
                      gpointer data)
{
    invocation_start((Evaluation *)monitor, invocation, on_answer, data);
}

static void on_outputs(Monitor *monitor, const char *urn, const Value *outputs)
{
    Evaluation *evaluation = (Evaluation *)monitor;
    Value *marked = secrets_mark_copies(outputs);
    if (urn)
        g_hash_table_insert(evaluation->component_outputs, (gpointer)urn, marked);
    else
        value_assign(&evaluation->outputs, marked);
}

static void on_finish(Monitor *monitor, gboolean complete)
{
    Evaluation *evaluation = (Evaluation *)monitor;
    evaluation->finished = TRUE;
    evaluation->complete = complete;
    g_atomic_int_set(&evaluation->gave_up, !complete);
}

static void on_stalled(Monitor *monitor)
{
    Evaluation *evaluation = (Evaluation *)monitor;
    if (evaluation->options.on_stalled && evaluation->undecided == 0)
        evaluation->options.on_stalled(evaluation->options.data);
}

Evaluation *evaluation_new(Baseline *baseline, const EvaluationOptions *options)
{
    static const MonitorClass monitor_class = {on_register, on_invoke,  on_outputs,
                                               on_finish,   on_stalled, providers_lend};
    Evaluation *evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){
        .monitor = {&monitor_class, diagnostics_new(), baseline->setup.loop, options->is_run,
                    baseline->setup.cancellable},
        .baseline = baseline,
        .options = *options,
        .verdicts = g_ptr_array_new(),
        .by_urn = g_hash_table_new(NULL, NULL),
        .claims = g_hash_table_new(NULL, NULL),
        .component_outputs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)value_unref),
        .registrations = g_hash_table_new_full(NULL, NULL, NULL, registration_free),
        .loans = g_ptr_array_new_with_free_func(g_free),
        .invocations = g_ptr_array_new_with_free_func(invocation_free),
    };
    if (baseline->program)
        baseline->program->class->start(baseline->program, &evaluation->monitor);
    else
        on_finish(&evaluation->monitor, TRUE);
    return evaluation;
}

void evaluation_stop(Evaluation *evaluation)
{
    Program *program = evaluation->baseline->program;
    if (program && !evaluation->stopped)
        program->class->stop(program);
    evaluation->stopped = TRUE;
}

void evaluation_free(Evaluation *evaluation)
{
    g_ptr_array_unref(evaluation->monitor.diagnostics);
    g_ptr_array_unref(evaluation->verdicts);
    g_ptr_array_unref(evaluation->invocations);
    g_ptr_array_unref(evaluation->loans);
    g_hash_table_unref(evaluation->by_urn);
    g_hash_table_unref(evaluation->claims);
    g_hash_table_unref(evaluation->component_outputs);
    g_hash_table_unref(evaluation->registrations);
    g_clear_pointer(&evaluation->stored_by_name, g_hash_table_unref);
    value_unref(evaluation->outputs);
    g_clear_error(&evaluation->refusal);
    g_free(evaluation);
}
