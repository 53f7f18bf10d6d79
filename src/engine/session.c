#include "engine/serving.h"

void session_emit(Event *event, gpointer data)
{
    Session *session = data;
    event->request = session->serving;
    mailbox_take(&session->mailbox, event);
}

static void tell_of_download(const char *line, gboolean passing, gpointer session)
{
    Event *event = event_new(passing ? EVENT_PROGRESS : EVENT_DIAGNOSTIC);
    event->severity = SEVERITY_INFO;
    event->text = g_strdup(line);
    mailbox_take(&((Session *)session)->mailbox, event);
}

void session_unlock(Session *session)
{
    if (!session->options.lock_early)
        store_unlock(session->options.store);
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

    if (session->planner && session->options.ends_process)
        planner_abandon(session->planner);
    else
        session_drop_planner(session);
    g_clear_pointer(&session->plan, plan_unref);
    g_free(session->settled);
    g_ptr_array_unref(session->breakpoints);
    g_queue_clear_full(&session->postponed, (GDestroyNotify)letter_free);
    g_async_queue_unref(session->letters);
    loop_free(session->loop);
    packages_watch(session->options.packages, (DownloadWatcher){0});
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
    packages_watch(options->packages,
                   (DownloadWatcher){session->cancellable, tell_of_download, session});
    session->thread = g_thread_new("engine", work, session);
    return &session->driver;
}
