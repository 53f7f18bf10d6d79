#include "engine/session.h"

#include "base/each.h"
#include "base/error.h"
#include "base/secrets.h"
#include "engine/carry.h"
#include "engine/mailbox.h"
#include "engine/planner.h"
#include "engine/resolve.h"
#include "run/run.h"

/* A request, with copies of all that it points to. */
typedef struct {
    Request request;
    guint number;
    gboolean is_farewell;
} Letter;

typedef struct {
    Driver driver;
    SessionOptions options;
    Mailbox mailbox;
    GAsyncQueue *letters;
    int letter_count;
    Loop *loop;
    GCancellable *cancellable;
    GThread *thread;

    /* The rest belongs to that thread. */
    guint serving;
    Planner *planner;
    Plan *plan;                   /* The current one. */
    const Assessment *assessment; /* Its own, while it can be run. */
    gboolean *settled;            /* For each of its steps, once it has been run. */
    GPtrArray *breakpoints;       /* Letters, for the next run. */
    GQueue postponed;             /* Letters that came during a run. */
} Session;

static Letter *letter_new(const Request *request, guint number)
{
    Letter *letter = g_new(Letter, 1);
    *letter = (Letter){*request, number, FALSE};
    letter->request.decisions =
        request->decisions ? g_array_copy((Decisions *)request->decisions) : decisions_new();
    letter->request.plan = request->plan ? plan_ref(request->plan) : NULL;
    letter->request.name = g_strdup(request->name);
    letter->request.text = g_strdup(request->text);
    return letter;
}

static void letter_free(Letter *letter)
{
    g_array_unref((Decisions *)letter->request.decisions);
    if (letter->request.plan)
        plan_unref((Plan *)letter->request.plan);
    g_free((char *)letter->request.name);
    g_free((char *)letter->request.text);
    g_free(letter);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Letter, letter_free)

static void emit(Event *event, gpointer data)
{
    Session *session = data;
    event->request = session->serving;
    mailbox_take(&session->mailbox, event);
}

static void emit_plan(Session *session, EventKind kind, Plan *plan)
{
    Event *event = event_new(kind);
    event->plan = plan;
    emit(event, session);
}

static void emit_partial(Plan *plan, gpointer session)
{
    emit_plan(session, EVENT_PLAN, plan);
}

static void tell_of_download(const char *line, gboolean passing, gpointer session)
{
    Event *event = event_new(passing ? EVENT_PROGRESS : EVENT_DIAGNOSTIC);
    event->severity = SEVERITY_INFO;
    event->text = g_strdup(line);
    mailbox_take(&((Session *)session)->mailbox, event);
}

static void refuse(Session *session, const GError *error)
{
    Event *event = event_new(EVENT_REFUSED);
    event->text = secrets_mask(error->message);
    event->code = error->domain == BELAY_ERROR ? error->code : BELAY_ERROR_FAILED;
    emit(event, session);
}

static void drop_planner(Session *session)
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

    drop_planner(session);
    g_clear_error(error);
    fail(error, "planning was cancelled");
    return NULL;
}

static void serve_plan(Session *session, const Decisions *decisions, gboolean afresh)
{
    if (afresh || (session->planner && planner_is_spent(session->planner)))
        drop_planner(session);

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

static void serve_what_if(Session *session, const Decisions *decisions)
{
    /* After a run, what the planner has read is out of date. */
    if (session->settled)
        drop_planner(session);

    g_autoptr(GError) error = NULL;
    Plan *plan = make_plan(session, decisions, &error);
    if (plan)
        emit_plan(session, EVENT_ALTERNATIVE, plan);
    else
        refuse(session, error);
}

static void unlock(Session *session)
{
    if (!session->options.lock_early)
        store_unlock(session->options.store);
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

static void serve_resolve(Session *session, const Request *request)
{
    g_autoptr(GError) error = NULL;
    gboolean ok = resolve(session, request, &error);
    unlock(session);

    g_autoptr(Decisions) decisions =
        g_array_ref(session->plan ? session->plan->decisions : (Decisions *)request->decisions);
    if (ok)
        serve_plan(session, decisions, TRUE);
    else
        refuse(session, error);
}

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
        .emit = emit,
        .data = session,
    });
    FOR_EACH (const Letter, letter, session->breakpoints)
        run_control(run, &letter->request);
    if (request->paused)
        run_control(run, &(Request){.kind = REQUEST_PAUSE});

    for (read_letters_in_run(session, run); run_advance(run); read_letters_in_run(session, run))
        loop_turn(session->loop, NO_DEADLINE);
    session->settled = run_settled_steps(run);
    return run_conclude(run);
}

static void serve_run(Session *session, const Request *request)
{
    Event *finished = prepare_run(session, request->plan);
    gboolean runs = finished == NULL;
    if (runs)
        finished = carry_out(session, request);
    unlock(session);
    emit(finished, session);
    if (runs) {
        session->assessment = NULL;
        planner_spend(session->planner);
    }
}

static void serve(Session *session, Letter *taken)
{
    g_autoptr(Letter) letter = taken;
    const Request *request = &letter->request;
    session->serving = letter->number;
    switch (request->kind) {
    case REQUEST_PLAN:
    case REQUEST_REPLAN:
        serve_plan(session, request->decisions, request->kind == REQUEST_REPLAN);
        break;
    case REQUEST_WHAT_IF:
        serve_what_if(session, request->decisions);
        break;
    case REQUEST_RESOLVE:
        serve_resolve(session, request);
        break;
    case REQUEST_PASSPHRASE:
        vault_set_passphrase(session->options.vault, request->text);
        break;
    case REQUEST_RUN:
        serve_run(session, request);
        break;
    case REQUEST_BREAK:
    case REQUEST_BREAK_DELETES:
        g_ptr_array_add(session->breakpoints, g_steal_pointer(&letter));
        break;
    case REQUEST_CANCEL:
        g_cancellable_reset(session->cancellable);
        break;
    default:
        break;
    }
}

static gpointer work(gpointer data)
{
    Session *session = data;
    while (TRUE) {
        Letter *letter = g_queue_pop_head(&session->postponed);
        letter = letter ? letter : g_async_queue_pop(session->letters);
        if (letter->is_farewell) {
            letter_free(letter);
            return NULL;
        }
        serve(session, letter);
    }
}

static guint post(Session *session, const Request *request, gboolean is_farewell)
{
    guint number = g_atomic_int_add(&session->letter_count, 1) + 1;
    Letter *letter = letter_new(request, number);
    letter->is_farewell = is_farewell;
    if (request->kind == REQUEST_CANCEL)
        g_cancellable_cancel(session->cancellable);
    g_async_queue_push(session->letters, letter);
    loop_wake(session->loop);
    return number;
}

static guint session_send(Driver *driver, const Request *request)
{
    return post((Session *)driver, request, FALSE);
}

static Event *session_receive(Driver *driver)
{
    return mailbox_receive(&((Session *)driver)->mailbox);
}

static void session_free(Driver *driver)
{
    Session *session = (Session *)driver;
    post(session, &(Request){.kind = REQUEST_STOP}, TRUE);
    g_thread_join(session->thread);

    drop_planner(session);
    g_clear_pointer(&session->plan, plan_unref);
    g_free(session->settled);
    g_ptr_array_unref(session->breakpoints);
    g_queue_clear_full(&session->postponed, (GDestroyNotify)letter_free);
    g_async_queue_unref(session->letters);
    loop_free(session->loop);
    installer_watch(packages_installer(session->options.packages), (DownloadWatcher){0});
    g_object_unref(session->cancellable);
    mailbox_clear(&session->mailbox);
    g_free(session);
}

Driver *session_new(const SessionOptions *options)
{
    static const DriverClass class = {session_send, session_receive, session_free};
    Session *session = g_new0(Session, 1);
    mailbox_init(&session->mailbox);
    session->driver = (Driver){&class, session->mailbox.fd, FALSE};
    session->options = *options;
    session->letters = g_async_queue_new_full((GDestroyNotify)letter_free);
    session->loop = loop_new();
    session->cancellable = g_cancellable_new();
    session->breakpoints = g_ptr_array_new_with_free_func((GDestroyNotify)letter_free);
    installer_watch(packages_installer(options->packages),
                    (DownloadWatcher){session->cancellable, tell_of_download, session});
    session->thread = g_thread_new("engine", work, session);
    return &session->driver;
}
