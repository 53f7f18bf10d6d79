#include "run/commits.h"

/* Long enough for the resource that waits for a result to register and pass the gate. */
#define PATIENCE (5 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    Durable then;
    LoopJob follower; /* In the place of `then`. */
    gpointer data;
} Waiter;

struct Commits {
    Store *store;
    Loop *loop;
    GArray *waiters;
    gboolean flush_queued;
    gint64 deadline; /* For queueing the flush that the waiters need. */
};

Commits *commits_new(Store *store, Loop *loop)
{
    Commits *commits = g_new(Commits, 1);
    *commits =
        (Commits){store, loop, g_array_new(FALSE, FALSE, sizeof(Waiter)), FALSE, NO_DEADLINE};
    return commits;
}

void commits_free(Commits *commits)
{
    g_array_unref(commits->waiters);
    g_free(commits);
}

static void flush(gpointer data)
{
    Commits *commits = data;
    g_autoptr(GArray) waiters = commits->waiters;
    commits->waiters = g_array_new(FALSE, FALSE, sizeof(Waiter));
    commits->flush_queued = FALSE;

    g_autoptr(GError) error = NULL;
    store_flush(commits->store, &error);
    for (guint i = 0; i < waiters->len; i++) {
        const Waiter *waiter = &g_array_index(waiters, Waiter, i);
        if (waiter->then)
            waiter->then(error, waiter->data);
        else
            waiter->follower(waiter->data);
    }
}

/* The flush goes to the back of the loop's queue, so whatever is queued already shares it. */
static void queue_flush(Commits *commits)
{
    if (!commits->flush_queued)
        loop_post(commits->loop, flush, commits);
    commits->flush_queued = TRUE;
    commits->deadline = NO_DEADLINE;
}

void commits_await(Commits *commits, Durable then, gpointer data)
{
    g_array_append_vals(commits->waiters, &(Waiter){.then = then, .data = data}, 1);
    queue_flush(commits);
}

void commits_await_patiently(Commits *commits, Durable then, gpointer data)
{
    if (commits->waiters->len == 0)
        commits->deadline = g_get_monotonic_time() + PATIENCE;
    g_array_append_vals(commits->waiters, &(Waiter){.then = then, .data = data}, 1);
}

void commits_follow(Commits *commits, LoopJob job, gpointer data)
{
    if (commits->waiters->len == 0)
        job(data);
    else
        g_array_append_vals(commits->waiters, &(Waiter){.follower = job, .data = data}, 1);
}

void commits_advance(Commits *commits)
{
    if (commits->waiters->len > 0 &&
        (loop_is_idle(commits->loop) || g_get_monotonic_time() >= commits->deadline))
        queue_flush(commits);
}

gint64 commits_deadline(const Commits *commits)
{
    return commits->deadline;
}
