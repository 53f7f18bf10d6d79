/* Makes a store's writes durable in groups, and tells those who wait for that. */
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
/* The same, but the commit waits a few milliseconds for other writes to share it. Both kinds of
 * caller are answered in the order in which they asked. */
void commits_await_patiently(Commits *commits, Durable then, gpointer data);
gboolean commits_are_awaited(const Commits *commits);

/* Begins a commit that has waited long enough. Call it between turns of the loop, and no later
 * than commits_deadline(). */
void commits_advance(Commits *commits);
gint64 commits_deadline(const Commits *commits);
