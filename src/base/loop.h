/* Runs jobs one at a time on its owner's thread, and blocking work on a pool beside it. */
#pragma once

#include <glib.h>

typedef struct Loop Loop;
typedef void (*LoopJob)(gpointer data);

#define NO_DEADLINE G_MAXINT64

Loop *loop_new(void);
/* It must be idle. */
void loop_free(Loop *loop);

/* Queues `job` behind those that are queued already. Safe on any thread. */
void loop_post(Loop *loop, LoopJob job, gpointer data);
/* Makes a waiting loop_turn() return. Safe on any thread. */
void loop_wake(Loop *loop);

/* Runs `work` on the pool, in its turn, and then posts `done`, which may be NULL. */
void loop_work(Loop *loop, LoopJob work, LoopJob done, gpointer data);
/* The same at once, however full the pool is, for a caller with a limit of its own. */
void loop_work_now(Loop *loop, LoopJob work, LoopJob done, gpointer data);
/* The same on this thread, before it returns, for work that is quicker than handing it over. */
void loop_work_here(Loop *loop, LoopJob work, LoopJob done, gpointer data);

/* Between these, the loop is not idle: something outside it may yet post a job. */
void loop_hold(Loop *loop);
void loop_release(Loop *loop);

/* Runs one job, waiting for it until `deadline` on g_get_monotonic_time's clock. */
void loop_turn(Loop *loop, gint64 deadline);
/* Whether no job is queued and no work is under way. */
gboolean loop_is_idle(const Loop *loop);
void loop_drain(Loop *loop);
