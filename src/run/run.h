/* Carries out an approved plan, and nothing else. */
#pragma once

#include "plan/driver.h"
#include "verdict/assess/assessment.h"

typedef struct Run Run;

typedef struct {
    const Plan *plan;
    const Assessment *assessment; /* The plan's. */
    guint parallel;
    gboolean continue_on_error;
    gboolean attended;
    gboolean allow_unforeseen;
    /* Takes the event. Called on any thread. */
    void (*emit)(Event *event, gpointer data);
    gpointer data;
} RunOptions;

/* The store must be locked. No step starts before run_advance(). */
Run *run_new(const RunOptions *options);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* One of the requests that control a run. */
void run_control(Run *run, const Request *request);

/* Starts what can start. Call it between turns of the loop, until it returns FALSE. */
gboolean run_advance(Run *run);
/* How long the next turn may wait for a job, as loop_turn() takes it. */
gint64 run_deadline(const Run *run);

/* Writes the last of the state, and returns the EVENT_FINISHED. */
Event *run_conclude(Run *run);

/* For each step of the plan, whether it is behind us: done, or found needless. */
gboolean *run_settled_steps(const Run *run);
