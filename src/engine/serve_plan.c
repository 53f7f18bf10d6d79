/* Answers the requests that lead to a plan. */
#include "engine/serving.h"

#include "base/secrets.h"
#include "engine/carry.h"
#include "engine/resolve.h"

static void emit_plan(Session *session, EventKind kind, Plan *plan)
{
    Event *event = event_new(kind);
    event->plan = plan;
    session_emit(event, session);
}

static void emit_partial(Plan *plan, gpointer session)
{
    emit_plan(session, EVENT_PLAN, plan);
}

static void refuse(Session *session, const GError *error)
{
    Event *event = event_new(EVENT_REFUSED);
    event->text = secrets_mask(error->message);
    event->code = error->domain == BELAY_ERROR ? error->code : BELAY_ERROR_FAILED;
    session_emit(event, session);
}

void session_drop_planner(Session *session)
{
    g_clear_pointer(&session->planner, planner_free);
    session->assessment = NULL;
}

static gboolean open_planner(Session *session, GError **error)
{
    if (session->planner)
        return TRUE;
    if (session->options.lock_early && !store_lock(session->options.store, error))
        return FALSE;
    PlannerOptions options = {
        &session->options, session->loop, session->cancellable,
        session->options.partial_plans && !session->plan ? emit_partial : NULL, session};
    session->planner = planner_new(&options, error);
    return session->planner != NULL;
}

static Plan *make_plan(Session *session, const Decisions *wanted, GError **error)
{
    if (!open_planner(session, error))
        return NULL;
    g_autoptr(Decisions) decisions =
        session->settled ? decisions_carry_over(wanted, session->plan, session->settled)
                         : g_array_ref((Decisions *)wanted);
    g_autoptr(Plan) plan = planner_plan(session->planner, decisions,
                                        session->plan ? session->plan->decisions : NULL, error);
    if (!g_cancellable_is_cancelled(session->cancellable))
        return g_steal_pointer(&plan);

    session_drop_planner(session);
    g_clear_error(error);
    fail(error, "planning was cancelled");
    return NULL;
}

void serve_plan(Session *session, const Decisions *decisions, gboolean afresh)
{
    if (afresh || (session->planner && planner_is_spent(session->planner)))
        session_drop_planner(session);

    g_autoptr(GError) error = NULL;
    Plan *plan = make_plan(session, decisions, &error);
    if (!plan) {
        refuse(session, error);
        return;
    }
    g_clear_pointer(&session->settled, g_free);
    g_clear_pointer(&session->plan, plan_unref);
    g_ptr_array_set_size(session->breakpoints, 0);
    session->plan = plan;
    session->assessment = planner_keep_last(session->planner);
    emit_plan(session, EVENT_PLAN, plan_ref(plan));
}

void serve_what_if(Session *session, const Decisions *decisions)
{
    /* After a run, what the planner has read is out of date. */
    if (session->settled)
        session_drop_planner(session);

    g_autoptr(GError) error = NULL;
    Plan *plan = make_plan(session, decisions, &error);
    if (plan)
        emit_plan(session, EVENT_ALTERNATIVE, plan);
    else
        refuse(session, error);
}

static gboolean resolve(Session *session, const Request *request, GError **error)
{
    Store *store = session->options.store;
    Snapshot *snapshot = store_lock(store, error) ? store_load(store, error) : NULL;
    if (!snapshot)
        return FALSE;

    Setup setup = planner_setup(&(PlannerOptions){
        .session = &session->options, .loop = session->loop, .cancellable = session->cancellable});
    Baseline *baseline = baseline_new(&setup, snapshot, NULL, NULL);
    gboolean ok = resolve_operations(baseline, request->name, request->text, error);
    baseline_free(baseline);
    return ok;
}

void serve_resolve(Session *session, const Request *request)
{
    g_autoptr(GError) error = NULL;
    gboolean ok = resolve(session, request, &error);
    session_unlock(session);

    g_autoptr(Decisions) decisions =
        g_array_ref(session->plan ? session->plan->decisions : (Decisions *)request->decisions);
    if (ok)
        serve_plan(session, decisions, TRUE);
    else
        refuse(session, error);
}
