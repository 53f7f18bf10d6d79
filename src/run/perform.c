/* One step, from start to end. Its intent is durable before the provider is called, and its
 * result is durable before any provider or any code of the user's acts on it. Writes commit in
 * their order, so a result and the intents that it leads to can share a commit. */
#include "run/mandate.h"

#include "base/each.h"
#include "base/error.h"
#include "base/secrets.h"
#include "resource/notes.h"
#include "resource/secrecy.h"
#include "resource/special.h"
#include "run/rework.h"
#include "verdict/baseline/inquiry.h"
#include "verdict/recording.h"

#define DEFAULT_TIMEOUT_SECONDS (3 * 60 * 60)

typedef struct {
    Run *run;
    const PlanStep *step;
    Mandate *mandate;
    const Verdict *verdict; /* The actual one, but the approved one for a delete. */
    Action op;
    gint64 started;
    gint64 operation; /* Its key in the journal; 0 for a step that calls no provider. */

    Provider *provider;
    Rework rework; /* If it has a target, the step is an update of that. */
    Value *own_inputs;
    char *patch_id;
    Object result;
    GError *error;
} Performance;

static void performance_free(Performance *self)
{
    rework_clear(&self->rework);
    value_unref(self->own_inputs);
    g_free(self->patch_id);
    object_clear(&self->result);
    g_clear_error(&self->error);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Performance, performance_free)

static void on_output(const char *line, gpointer data)
{
    const Performance *self = data;
    /* The provider does not know that what it prints is to become a secret. */
    if (self->verdict->goal && self->verdict->goal->options.additional_secret_outputs)
        return;
    Event *event = event_new(EVENT_OUTPUT);
    event->step = self->step->id;
    event->text = secrets_mask_output(line);
    self->run->options.emit(event, self->run->options.data);
}

static void on_complaint(const Complaint *complaint, gpointer data)
{
    const Performance *self = data;
    if (complaint->severity != SEVERITY_ERROR)
        run_say(self->run, complaint->severity, "%s: %s", self->verdict->name, complaint->message);
}

static double custom_timeout(const Performance *self)
{
    const Verdict *verdict = self->verdict;
    const Timeouts *timeouts =
        verdict->goal ? &verdict->goal->options.timeouts : &verdict->old->options.timeouts;
    if (self->op == ACTION_UPDATE)
        return timeouts->update;
    return self->op == ACTION_CREATE ? timeouts->create : timeouts->delete;
}

static double timeout_of(const Performance *self)
{
    double seconds = custom_timeout(self);
    if (seconds <= 0)
        seconds = self->run->baseline->setup.timeout;
    return seconds > 0 ? seconds : DEFAULT_TIMEOUT_SECONDS;
}

static void call_provider(gpointer data)
{
    Performance *self = data;
    const Verdict *verdict = self->verdict;
    const Entry *target = self->rework.target;
    Call call = {
        .urn = target ? target->urn : verdict->urn,
        .type = target ? target->type : verdict->type,
        .cancellable = self->run->baseline->setup.cancellable,
        .deadline = deadline_after(timeout_of(self)),
        .timeout = custom_timeout(self),
        .on_output = on_output,
        .on_complaint = on_complaint,
        .data = self,
    };
    if (!self->provider)
        self->provider = baseline_stored_provider(
            self->run->baseline, target ? target : verdict->old, &call, &self->error);
    if (!self->provider)
        return;

    const ProviderClass *class = self->provider->class;
    if (target)
        rework_apply(&self->rework, self->provider, &call, &self->result, &self->error);
    else if (self->op == ACTION_DELETE)
        class->delete (self->provider, &call, &verdict->live, &self->error);
    else
        class->apply(self->provider, &call, self->op == ACTION_UPDATE ? &verdict->live : NULL,
                     verdict->proposal, &self->result, &self->error);
}

static gboolean has_result(const Performance *self)
{
    return self->mandate->actual && !action_removes(self->op);
}

/* What waits for the step may now be decided, and write its intent. */
static void release(const Performance *self)
{
    const Verdict *actual = self->mandate->actual;
    course_finish(self->run->course, self->step, TRUE);
    if (has_result(self) && (self->op != ACTION_IMPORT || !actual->proposal))
        evaluation_answer(self->run->evaluation, actual, TRUE);
}

/* An SDK program may do anything with a result, where a YAML one can only ask the engine. */
static gboolean reaches_users_code(const Performance *self)
{
    return has_result(self) && self->run->baseline->program->is_code;
}

static void end(const GError *write_error, gpointer data)
{
    g_autoptr(Performance) self = data;
    Run *run = self->run;
    Mandate *mandate = self->mandate;
    if (write_error) {
        run->state_is_unsure = mandate->unsafe_to_retry = TRUE;
        run_stop(run, OUTCOME_FAILED, write_error->message);
    }
    if (write_error && !self->error)
        fail(&self->error, "it ran, but its result could not be saved%s%s%s",
             self->result.id ? " (id " : "", self->result.id ? self->result.id : "",
             self->result.id ? ")" : "");

    if (!self->error) {
        run_emit_step(run, self->step, STEP_DONE, NULL,
                      has_result(self) ? mandate->actual->result.outputs : NULL);
        if (reaches_users_code(self))
            release(self);
        return;
    }
    run_emit_step(run, self->step, STEP_FAILED, self->error->message, NULL);
    course_finish(run->course, self->step, FALSE);
    run_fail(run, self->step);
}

/* The target's entry changes, and the patch's own result is made from it. */
static void record_patched(Performance *self)
{
    Entry *target = entry_copy(ledger_current(self->run->ledger, self->rework.target));
    object_assign(&target->object, &self->result);
    secrecy_mark(&target->object, &target->options);
    value_assign(&target->patches, value_ref(self->rework.patches));

    object_clear(&self->result);
    if (!self->error && self->op != ACTION_DELETE) {
        Value *outputs = value_copy(self->verdict->result.inputs);
        value_map_take(outputs, "outputs", value_ref(target->object.outputs));
        self->result = (Object){g_strdup(self->patch_id), value_ref(self->verdict->result.inputs),
                                outputs, NULL};
    }
    ledger_take(self->run->ledger, target);
}

static void record(Performance *self)
{
    Run *run = self->run;
    Mandate *mandate = self->mandate;
    if (self->patch_id && self->result.id)
        record_patched(self);
    else if (self->rework.target && self->result.id)
        value_assign(&mandate->actual->patches, value_ref(self->rework.patches));

    if (action_removes(self->op) && !self->error) {
        if (!mandate->awaits_owner)
            record_deleted(run, mandate);
    } else if (!self->verdict->goal && !self->error) {
        record_refreshed(run, self->verdict);
    } else if (!action_removes(self->op) && (self->result.id || !self->error)) {
        record_result(run, mandate, self->op, &self->result,
                      self->error ? self->error->message : NULL);
        mandate->unsafe_to_retry = TRUE;
        if (self->result.id && self->op != ACTION_UPDATE)
            twins_spare(run, mandate);
    }
}

static void conclude(gpointer data)
{
    Performance *self = data;
    gboolean is_unknown =
        g_error_matches(self->error, BELAY_ERROR, BELAY_ERROR_UNCERTAIN) && !self->result.id;
    record(self);
    if (is_unknown) {
        self->mandate->unsafe_to_retry = TRUE;
        g_autoptr(GError) cause = g_steal_pointer(&self->error);
        fail(&self->error, "%s\nIt may have taken effect; the next plan shows how to settle it.",
             cause->message);
    } else if (self->operation) {
        store_close_operation(self->run->baseline->setup.store, self->operation);
    }
    record_history(self->run, self->step, self->error ? STEP_FAILED : STEP_DONE, self->started);

    gboolean releases_now = !self->error && !reaches_users_code(self);
    if (releases_now && course_holds_up_others(self->run->course, self->step))
        commits_await_patiently(self->run->commits, end, self);
    else
        commits_await(self->run->commits, end, self);
    if (releases_now)
        release(self);
}

/* For a type that exists only in the state: a worker would cost more than the call. */
static void call_and_conclude(gpointer self)
{
    call_provider(self);
    conclude(self);
}

static void begin_call(const GError *write_error, gpointer data)
{
    Performance *self = data;
    if (write_error) {
        fail(&self->error, "it was not started, since the state could not be written");
        end(write_error, self);
        return;
    }
    Loop *loop = self->run->baseline->setup.loop;
    if (g_str_has_prefix(self->verdict->type, "belay:random:"))
        loop_post(loop, call_and_conclude, self);
    else
        loop_work_now(loop, call_provider, conclude, self);
}

/* The approved verdict on the resource that a patch is on, which knows how to reach it. */
static const Verdict *verdict_on_target(const Performance *self, const Entry *target)
{
    if (self->op != ACTION_DELETE)
        return self->verdict->kin.patch_target;
    FOR_EACH (const Use, use, self->verdict->ties.uses)
        if (use->used->old->key == target->key)
            return use->used;
    return NULL;
}

/* FALSE if there is nothing to take the patch off. */
static gboolean prepare_patch(Performance *self)
{
    const Verdict *verdict = self->verdict;
    const Ledger *ledger = self->run->ledger;
    gboolean takes_off = self->op == ACTION_DELETE;
    self->patch_id =
        self->op == ACTION_CREATE ? g_uuid_string_random() : g_strdup(verdict->old->object.id);
    const Entry *target = takes_off ? ledger_find_patched(ledger, self->patch_id)
                                    : ledger_find(ledger, verdict->kin.patch_target->urn);
    const Verdict *on_target = target ? verdict_on_target(self, target) : NULL;
    if (!target || (takes_off && on_target && !on_target->live.id))
        return FALSE;

    if (on_target)
        self->provider =
            takes_off && on_target->old_provider ? on_target->old_provider : on_target->provider;
    self->rework = (Rework){
        .target = entry_ref(target),
        .patch_id = self->patch_id,
        .set = takes_off ? NULL : value_get(verdict->result.inputs, "set"),
        .ignored = on_target && on_target->terms.ignored ? on_target->terms.ignored
                                                         : target->options.ignore_changes,
    };
    return TRUE;
}

/* FALSE if it goes with its owner, which it only does if the owner really is deleted. */
static gboolean prepare_delete(Performance *self)
{
    const Verdict *verdict = self->verdict;
    const Mandate *owner =
        verdict->ties.owner ? &self->run->mandates[verdict->ties.owner->index] : NULL;
    self->provider = verdict->old_provider;
    if (!owner || course_was_needless(self->run->course, owner->row->delete_step))
        return TRUE;
    self->mandate->awaits_owner = !owner->deleted;
    return FALSE;
}

/* FALSE if only the state changes. */
static gboolean prepare_call(Performance *self)
{
    const Verdict *verdict = self->verdict;
    if (verdict_is_patch(verdict))
        return self->op != ACTION_FORGET && prepare_patch(self);
    if (self->op == ACTION_DELETE)
        return verdict_deletes_object(verdict) && prepare_delete(self);

    self->provider = verdict->provider;
    if (self->op == ACTION_UPDATE && verdict->proposal && verdict->old && verdict->old->patches) {
        self->own_inputs = references_flatten(verdict->goal->inputs);
        self->rework =
            (Rework){.target = entry_ref(ledger_current(self->run->ledger, verdict->old)),
                     .own_inputs = self->own_inputs,
                     .ignored = verdict->terms.ignored};
    }
    return verdict->proposal && (self->op == ACTION_CREATE || self->op == ACTION_UPDATE);
}

static gint64 open_operation(const Performance *self)
{
    Run *run = self->run;
    Store *store = run->baseline->setup.store;
    if (self->rework.target)
        return store_open_operation(store, OPERATION_UPDATING, self->rework.target);
    if (self->op == ACTION_DELETE)
        return store_open_operation(store, OPERATION_DELETING,
                                    ledger_current(run->ledger, self->verdict->old));
    if (self->op == ACTION_UPDATE)
        return store_open_operation(store, OPERATION_UPDATING,
                                    ledger_find(run->ledger, self->verdict->urn));

    g_autoptr(Entry) intended = verdict_entry(self->verdict, run->baseline);
    value_assign(&intended->object.outputs, NULL);
    if (self->mandate->followers && verdict_recreates(self->verdict))
        entry_set_note(intended, CONTEXT_FOLLOWERS, self->mandate->followers);
    return store_open_operation(store, OPERATION_CREATING, intended);
}

void perform(Run *run, const PlanStep *step)
{
    Mandate *mandate = mandate_of(run, step->resource);
    Performance *self = g_new(Performance, 1);
    *self = (Performance){
        .run = run,
        .step = step,
        .mandate = mandate,
        .verdict =
            mandate->actual && !action_removes(step->op) ? mandate->actual : mandate->approved,
        .op = run_real_op(run, step),
        .started = g_get_real_time(),
    };
    if (prepare_call(self)) {
        self->operation = open_operation(self);
        commits_await(run->commits, begin_call, self);
        return;
    }
    if (!action_removes(self->op))
        object_assign(&self->result, self->op == ACTION_IMPORT && self->verdict->proposal
                                         ? &self->verdict->live
                                         : &self->verdict->result);
    conclude(self);
}
