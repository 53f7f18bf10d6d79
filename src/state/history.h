/* A stack's past runs. */
#pragma once

#include "state/store.h"

/* Times are on g_get_real_time's clock. Strings are interned. */
typedef struct {
    gint64 number; /* From 1. */
    const char *command, *decisions, *user;
    const char *result; /* As given to store_end_run(); or "running", or "interrupted". */
    gint64 started;
    gint64 ended; /* 0 if it never did. */
    guint step_count;
} PastRun;

/* An array of PastRun, newest first. */
GPtrArray *history_runs(Store *store, GError **error);
/* An error if there is no such run. Free it with g_free(). */
PastRun *history_run(Store *store, gint64 number, GError **error);
/* An array of StepRecord, in the order in which they ended. */
GPtrArray *history_steps(Store *store, gint64 number, GError **error);
/* The state as that run left it. */
Snapshot *history_load(Store *store, gint64 number, GError **error);
