/* Answers a request to run: checks that the plan still may, and drives it to its end. */
#include "engine/serving.h"

#include "base/each.h"
#include "base/secrets.h"
#include "run/run.h"

/* A plugin may return a secret at any step, and by then it would be too late to ask. */
static gboolean needs_passphrase(const Session *session)
{
    FOR_EACH (const Verdict, verdict, session->assessment->verdicts) {
        gboolean uses_plugin = verdict->provider && verdict->provider->is_plugin;
        if ((uses_plugin && session->plan->steps->len > 0) ||
            value_has_secret(verdict->result.inputs) || value_has_secret(verdict->result.outputs) ||
            (verdict->goal && (verdict->goal->options.additional_secret_outputs ||
                               value_has_secret(verdict->goal->options.replacement_trigger))))
            return TRUE;
    }
    return value_has_secret(session->assessment->evaluation->outputs);
}

static Event *finished_new(Outcome outcome, const char *text)
{
    Event *event = event_new(EVENT_FINISHED);
    event->outcome = outcome;
    event->text = secrets_mask(text);
    return event;
}

/* Takes the lock; or returns the EVENT_FINISHED that says why the plan cannot run. */
static Event *prepare_run(Session *session, const Plan *plan)
{
    Store *store = session->options.store;
    if (plan != session->plan || !session->assessment)
        return finished_new(OUTCOME_STALE, "this plan is no longer the current one");
    if (plan_has_errors(plan) || plan_is_blocked(plan))
        return finished_new(OUTCOME_FAILED, "a plan with errors or a blocking hazard cannot run");

    g_autoptr(GError) error = NULL;
    if (needs_passphrase(session) &&
        !vault_check(session->options.vault, store_salt(store), &error)) {
        Event *event = finished_new(OUTCOME_PASSPHRASE, error->message);
        event->new_passphrase = store_salt(store) == NULL;
        return event;
    }
    if (!store_lock(store, &error))
        return finished_new(OUTCOME_FAILED, error->message);
    g_autofree char *staleness = planner_staleness(session->planner);
    return staleness ? finished_new(OUTCOME_STALE, staleness) : NULL;
}

static gboolean controls_run(const Letter *letter)
{
    return letter->request.kind >= REQUEST_PAUSE;
}

static void read_letters_in_run(Session *session, Run *run)
{
    for (Letter *letter = NULL; (letter = g_async_queue_try_pop(session->letters));) {
        if (controls_run(letter))
            run_control(run, &letter->request);
        if (controls_run(letter) && !letter->is_farewell && letter->request.kind != REQUEST_CANCEL)
            letter_free(letter);
        else
            g_queue_push_tail(&session->postponed, letter);
    }
}

static Event *carry_out(Session *session, const Request *request)
{
    g_autoptr(Run) run = run_new(&(RunOptions){
        .plan = session->plan,
        .assessment = session->assessment,
        .parallel = session->options.parallel,
        .continue_on_error = session->options.continue_on_error,
        .attended = request->attended,
        .allow_unforeseen = request->allow_unforeseen,
        .emit = session_emit,
        .data = session,
    });
    FOR_EACH (const Letter, letter, session->breakpoints)
        run_control(run, &letter->request);
    if (request->paused)
        run_control(run, &(Request){.kind = REQUEST_PAUSE});

    for (read_letters_in_run(session, run); run_advance(run); read_letters_in_run(session, run))
        loop_turn(session->loop, run_deadline(run));
    session->settled = run_settled_steps(run);
    return run_conclude(run);
}

void serve_run(Session *session, const Request *request)
{
    Event *finished = prepare_run(session, request->plan);
    if (!finished) {
        planner_spend(session->planner);
        finished = carry_out(session, request);
        session->assessment = NULL;
    }
    session_unlock(session);
    session_emit(finished, session);
}
