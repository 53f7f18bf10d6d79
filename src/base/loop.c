#include "base/loop.h"

/* The work is mostly waiting on providers, so this is far more than there are cores. */
#define POOL_SIZE 32
#define UNLIMITED (-1)

typedef struct {
    LoopJob work, done;
    gpointer data;
} Posting;

struct Loop {
    GAsyncQueue *queue;
    GThreadPool *pool, *unlimited_pool;
    int outstanding;
};

static void run_work(gpointer data, gpointer queue)
{
    Posting *posting = data;
    posting->work(posting->data);
    g_async_queue_push(queue, posting);
}

Loop *loop_new(void)
{
    Loop *loop = g_new0(Loop, 1);
    loop->queue = g_async_queue_new_full(g_free);
    loop->pool = g_thread_pool_new(run_work, loop->queue, POOL_SIZE, FALSE, NULL);
    loop->unlimited_pool = g_thread_pool_new(run_work, loop->queue, UNLIMITED, FALSE, NULL);
    return loop;
}

void loop_free(Loop *loop)
{
    g_thread_pool_free(loop->pool, FALSE, TRUE);
    g_thread_pool_free(loop->unlimited_pool, FALSE, TRUE);
    g_async_queue_unref(loop->queue);
    g_free(loop);
}

static Posting *posting_new(Loop *loop, LoopJob work, LoopJob done, gpointer data)
{
    g_atomic_int_inc(&loop->outstanding);
    return g_memdup2(&(Posting){work, done, data}, sizeof(Posting));
}

void loop_post(Loop *loop, LoopJob job, gpointer data)
{
    g_async_queue_push(loop->queue, posting_new(loop, NULL, job, data));
}

void loop_wake(Loop *loop)
{
    loop_post(loop, NULL, NULL);
}

void loop_work(Loop *loop, LoopJob work, LoopJob done, gpointer data)
{
    g_thread_pool_push(loop->pool, posting_new(loop, work, done, data), NULL);
}

void loop_work_now(Loop *loop, LoopJob work, LoopJob done, gpointer data)
{
    g_thread_pool_push(loop->unlimited_pool, posting_new(loop, work, done, data), NULL);
}

void loop_work_here(Loop *loop, LoopJob work, LoopJob done, gpointer data)
{
    work(data);
    loop_post(loop, done, data);
}

void loop_hold(Loop *loop)
{
    g_atomic_int_inc(&loop->outstanding);
}

void loop_release(Loop *loop)
{
    g_async_queue_push(loop->queue, g_new0(Posting, 1));
}

void loop_turn(Loop *loop, gint64 deadline)
{
    g_autofree Posting *posting =
        deadline == NO_DEADLINE
            ? g_async_queue_pop(loop->queue)
            : g_async_queue_timeout_pop(loop->queue, MAX(deadline - g_get_monotonic_time(), 0));
    if (!posting)
        return;
    if (posting->done)
        posting->done(posting->data);
    g_atomic_int_add(&loop->outstanding, -1);
}

gboolean loop_is_idle(const Loop *loop)
{
    return g_atomic_int_get(&loop->outstanding) == 0;
}

void loop_drain(Loop *loop)
{
    while (!loop_is_idle(loop))
        loop_turn(loop, NO_DEADLINE);
}
