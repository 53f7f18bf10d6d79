#include "verdict/evaluate/invocation.h"

#include "base/intern.h"
#include "base/secrets.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/baseline/inquiry.h"
#include "verdict/evaluate/providers.h"

typedef struct {
    Evaluation *evaluation;
    const char *token;
    Value *arguments;
    Position position;
    const Verdict *provider;
    gboolean follows_change;
    AnswerFunc on_answer;
    gpointer data;

    Value *result; /* NULL after a failure. */
    Diagnostics *diagnostics;
} Pending;

void invocation_free(gpointer pending)
{
    Pending *self = pending;
    value_unref(self->arguments);
    value_unref(self->result);
    g_clear_pointer(&self->diagnostics, g_ptr_array_unref);
    g_free(self);
}

static void call(gpointer data)
{
    Pending *pending = data;
    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, pending->evaluation->baseline, pending->provider->urn, pending->token,
                 NULL);
    inquiry.subject = type_short_name(pending->token);
    inquiry.position = pending->position;
    inquiry.follows_change = pending->follows_change;

    g_autoptr(Value) result =
        inquiry_invoke(&inquiry, pending->provider->provider, pending->arguments);
    pending->result = secrets_mark_copies(result);
    pending->diagnostics = g_steal_pointer(&inquiry.diagnostics);
}

static void answer(gpointer data)
{
    Pending *pending = data;
    Evaluation *evaluation = pending->evaluation;
    evaluation->undecided--;
    if (evaluation->stopped)
        return;
    diagnostics_extend(evaluation->monitor.diagnostics, pending->diagnostics);
    pending->on_answer(&(Answer){.ok = pending->result != NULL, .outputs = pending->result},
                       pending->data);
}

static void dispatch(gpointer data)
{
    Pending *pending = data;
    Loop *loop = pending->evaluation->baseline->setup.loop;
    if (pending->evaluation->stopped)
        loop_post(loop, answer, pending);
    else
        loop_work(loop, call, answer, pending);
}

static void begin(gpointer data)
{
    Pending *pending = data;
    Evaluation *evaluation = pending->evaluation;
    Loop *loop = evaluation->baseline->setup.loop;
    evaluation->undecided++;

    if (!pending->provider || !evaluation_has_result(evaluation, pending->provider->urn)) {
        loop_post(loop, answer, pending);
    } else if (!pending->provider->provider || value_has_unknown(pending->arguments) ||
               (pending->follows_change && !evaluation->options.is_run)) {
        pending->result = value_new_unknown();
        loop_post(loop, answer, pending);
    } else if (evaluation->options.when_durable) {
        /* A function may act on what it is given, as one that runs a command does. */
        evaluation->options.when_durable(dispatch, pending, evaluation->options.data);
    } else {
        dispatch(pending);
    }
}

void invocation_start(Evaluation *evaluation, const Invocation *invocation, AnswerFunc on_answer,
                      gpointer data)
{
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){
        .evaluation = evaluation,
        .token = intern(invocation->token),
        .arguments = references_flatten(invocation->arguments),
        .position = invocation->position,
        .provider = providers_choose_for_call(evaluation, invocation),
        .follows_change = evaluation_any_changes(evaluation, invocation->dependencies),
        .on_answer = on_answer,
        .data = data,
    };
    g_ptr_array_add(evaluation->invocations, pending);
    evaluation_after(evaluation, pending->provider, begin, pending);
}
