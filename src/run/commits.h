/* Makes a store's writes durable in groups, and tells those who wait, in the order that they asked.
 */
#pragma once

#include "base/loop.h"
#include "state/store.h"

typedef struct Commits Commits;

Commits *commits_new(Store *store, Loop *loop);
/* Nobody may be waiting. */
void commits_free(Commits *commits);

/* Calls `then` once all that was written so far is durable, or cannot be made so. */
typedef void (*Durable)(const GError *error, gpointer data);
void commits_await(Commits *commits, Durable then, gpointer data);
/* The same, but the commit waits a few milliseconds for other writes to share it. */
void commits_await_patiently(Commits *commits, Durable then, gpointer data);
/* Calls `job` once all who are waiting now have been answered: at once if nobody is. */
void commits_follow(Commits *commits, LoopJob job, gpointer data);

/* Begins a commit that has waited long enough. Call it between turns of the loop, and no later
 * than commits_deadline(). */
void commits_advance(Commits *commits);
gint64 commits_deadline(const Commits *commits);
