#include "review/reviewer.h"

#include "engine/mailbox.h"
#include "review/forecast.h"

#include <gio/gio.h>

#define LEAST_PARTIAL_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
/* Partial plans take no more than a fifth of the time. */
#define PARTIAL_REST_FACTOR 4

typedef struct {
    Driver driver;
    Mailbox mailbox;
    Intake *intake;
    Catalog *catalog;
    gboolean partial_plans;
    GThreadPool *worker;
    GCancellable *cancellable;
    GError *failure; /* Of the stream, which cannot be read again. */
    int requests;
} Reviewer;

typedef struct {
    guint number;
    RequestKind kind;
    Decisions *decisions;
} PlanTask;

static void task_free(PlanTask *task)
{
    g_array_unref(task->decisions);
    g_free(task);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlanTask, task_free)

static void answer(Reviewer *reviewer, const PlanTask *task, Foreign *foreign)
{
    g_autoptr(GError) error = foreign ? NULL : g_error_copy(reviewer->failure);
    Plan *plan =
        foreign ? forecast_plan(foreign, task->decisions, reviewer->catalog, &error) : NULL;
    Event *event = event_new(!plan                           ? EVENT_REFUSED
                             : task->kind == REQUEST_WHAT_IF ? EVENT_ALTERNATIVE
                                                             : EVENT_PLAN);
    event->request = task->number;
    event->plan = plan;
    if (error) {
        event->code = error->code;
        event->text = g_strdup(error->message);
    }
    mailbox_take(&reviewer->mailbox, event);
}

/* FALSE if `deadline` passes first; -1 is none. */
static gboolean await_input(Reviewer *reviewer, gint64 deadline)
{
    GPollFD fds[2] = {{documents_fd(reviewer->intake->stream), G_IO_IN, 0}};
    g_cancellable_make_pollfd(reviewer->cancellable, &fds[1]);
    gint64 wait = MAX(deadline - g_get_monotonic_time(), 0) / G_TIME_SPAN_MILLISECOND + 1;
    g_poll(fds, G_N_ELEMENTS(fds), deadline < 0 ? -1 : (int)wait);
    g_cancellable_release_fd(reviewer->cancellable);
    return fds[0].revents != 0;
}

static void follow_stream(Reviewer *reviewer, const PlanTask *task)
{
    Intake *intake = reviewer->intake;
    gboolean has_news = reviewer->partial_plans;
    gint64 due = 0;
    while (!intake->foreign && !reviewer->failure) {
        gint64 now = g_get_monotonic_time();
        if (g_cancellable_is_cancelled(reviewer->cancellable)) {
            fail_with(&reviewer->failure, BELAY_ERROR_DECIDE, "interrupted while reading the plan");
        } else if (has_news && now >= due) {
            g_autoptr(Foreign) so_far = pulumi_read(intake->log, FALSE);
            answer(reviewer, task, so_far);
            gint64 done = g_get_monotonic_time();
            due = done + MAX(LEAST_PARTIAL_INTERVAL, PARTIAL_REST_FACTOR * (done - now));
            has_news = FALSE;
        } else if (await_input(reviewer, has_news ? due : -1)) {
            has_news = intake_continue(intake, &reviewer->failure) && reviewer->partial_plans;
        }
    }
}

static void work(gpointer data, gpointer context)
{
    g_autoptr(PlanTask) task = data;
    Reviewer *reviewer = context;
    follow_stream(reviewer, task);
    answer(reviewer, task, reviewer->intake->foreign);
}

static void refuse(Reviewer *reviewer, guint number, RequestKind kind)
{
    Event *event = event_new(kind == REQUEST_RUN ? EVENT_FINISHED : EVENT_REFUSED);
    event->request = number;
    event->outcome = OUTCOME_FAILED;
    event->text = g_strdup("this is another tool's plan, and only that tool can run it");
    mailbox_take(&reviewer->mailbox, event);
}

static guint reviewer_send(Driver *driver, const Request *request)
{
    Reviewer *reviewer = (Reviewer *)driver;
    guint number = g_atomic_int_add(&reviewer->requests, 1) + 1;
    RequestKind kind = request->kind;
    if (kind == REQUEST_PLAN || kind == REQUEST_REPLAN || kind == REQUEST_WHAT_IF) {
        PlanTask *task = g_new(PlanTask, 1);
        *task = (PlanTask){number, kind,
                           request->decisions ? g_array_copy((Decisions *)request->decisions)
                                              : decisions_new()};
        g_thread_pool_push(reviewer->worker, task, NULL);
    } else if (kind == REQUEST_CANCEL) {
        g_cancellable_cancel(reviewer->cancellable);
    } else {
        refuse(reviewer, number, kind);
    }
    return number;
}

static Event *reviewer_receive(Driver *driver)
{
    return mailbox_receive(&((Reviewer *)driver)->mailbox);
}

static void reviewer_free(Driver *driver)
{
    Reviewer *reviewer = (Reviewer *)driver;
    g_cancellable_cancel(reviewer->cancellable);
    g_thread_pool_free(reviewer->worker, FALSE, TRUE);
    g_object_unref(reviewer->cancellable);
    g_clear_error(&reviewer->failure);
    mailbox_clear(&reviewer->mailbox);
    intake_free(reviewer->intake);
    catalog_free(reviewer->catalog);
    g_free(reviewer);
}

Driver *reviewer_new(Intake *intake, Catalog *catalog, gboolean partial_plans)
{
    static const DriverClass class = {reviewer_send, reviewer_receive, reviewer_free};
    Reviewer *reviewer = g_new(Reviewer, 1);
    *reviewer = (Reviewer){
        .intake = intake,
        .catalog = catalog,
        .partial_plans = partial_plans,
        .worker = g_thread_pool_new(work, reviewer, 1, FALSE, NULL),
        .cancellable = g_cancellable_new(),
    };
    mailbox_init(&reviewer->mailbox);
    reviewer->driver = (Driver){&class, reviewer->mailbox.fd, FALSE};
    return &reviewer->driver;
}
