/* A session as its own thread sees it. Private to this folder. */
#pragma once

#include "engine/letter.h"
#include "engine/mailbox.h"
#include "engine/planner.h"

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

/* Takes `event`, as an answer to the request that is being served. */
void session_emit(Event *event, gpointer data);
/* Gives up the store's lock, unless the session holds it throughout. */
void session_unlock(Session *session);
/* Forgets what has been read, so that the next plan starts afresh. */
void session_drop_planner(Session *session);

void serve_plan(Session *session, const Decisions *decisions, gboolean afresh);
void serve_what_if(Session *session, const Decisions *decisions);
void serve_resolve(Session *session, const Request *request);
void serve_run(Session *session, const Request *request);
