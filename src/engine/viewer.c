#include "engine/viewer.h"

#include "engine/mailbox.h"

typedef struct {
    Driver driver;
    Mailbox mailbox;
    Plan *plan;
    guint requests;
} Viewer;

static gboolean asks_for_the_plan(const Viewer *viewer, const Request *request)
{
    if (request->kind != REQUEST_PLAN && request->kind != REQUEST_REPLAN)
        return FALSE;
    g_autoptr(GHashTable) its_own = decisions_as_set(viewer->plan->decisions);
    for (guint i = 0; request->decisions && i < request->decisions->len; i++)
        if (!g_hash_table_contains(its_own, &g_array_index(request->decisions, Decision, i)))
            return FALSE;
    return TRUE;
}

static guint viewer_send(Driver *driver, const Request *request)
{
    Viewer *viewer = (Viewer *)driver;
    gboolean can_answer = asks_for_the_plan(viewer, request);
    Event *event = event_new(can_answer ? EVENT_PLAN : EVENT_REFUSED);
    event->request = ++viewer->requests;
    if (can_answer)
        event->plan = plan_ref(viewer->plan);
    else
        event->text = g_strdup("a saved plan can only be read; to decide or run, use belay up");
    mailbox_take(&viewer->mailbox, event);
    return viewer->requests;
}

static Event *viewer_receive(Driver *driver)
{
    return mailbox_receive(&((Viewer *)driver)->mailbox);
}

static void viewer_free(Driver *driver)
{
    Viewer *viewer = (Viewer *)driver;
    mailbox_clear(&viewer->mailbox);
    plan_unref(viewer->plan);
    g_free(viewer);
}

Driver *viewer_new(const Plan *plan)
{
    static const DriverClass class = {viewer_send, viewer_receive, viewer_free};
    Viewer *viewer = g_new0(Viewer, 1);
    mailbox_init(&viewer->mailbox);
    viewer->plan = plan_ref(plan);
    viewer->driver = (Driver){&class, viewer->mailbox.fd, TRUE};
    return &viewer->driver;
}
