/* The state of a run, built up from its events. */
#pragma once

#include "plan/driver.h"

typedef struct {
    StepStatus status;
    Action op;
    gint64 started, ended; /* As Event.time; 0 until then. */
    char *note;            /* Why it failed or was skipped. */
    GPtrArray *output;     /* Its last lines; may be NULL. */
    Value *outputs;
} StepProgress;

typedef struct {
    Plan *plan;
    StepProgress *steps; /* By step id. */
    guint counts[STEP_SKIPPED + 1];
    gint64 started;
    guint earlier[ACTION_COUNT]; /* What the runs that this one goes on from have done. */
    guint parallel; /* Steps at once, for estimates: a guess, raised when more are seen. */
} Progress;

Progress *progress_new(const Plan *plan, gint64 now);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

/* Ignores events that are not about a step. */
void progress_apply(Progress *progress, const Event *event);

/* Steps that are done, failed or skipped. */
guint progress_settled(const Progress *progress);
/* By history and the pace so far; negative if there is nothing to go by. */
double progress_seconds_left(const Progress *progress, gint64 now);

/* A resource's steps in the order that they run. `second` is NULL unless it has two. */
typedef struct {
    const PlanStep *first, *second;
} StepPair;

StepPair resource_steps(const PlanResource *resource);

/* Done, failed or skipped. */
gboolean step_status_is_settled(StepStatus status);
/* How long it took, or has taken so far; 0 if it never started. */
double step_progress_seconds(const StepProgress *step, gint64 now);

/* What the run has really done, by action. Half of a replace counts as a create or a delete.
 * `complete` says that the run ended well, so that changes which need no step were made too. */
void progress_summarise(const Progress *progress, gboolean complete, guint counts[ACTION_COUNT]);

/* From the start of the run until `time`. */
double progress_seconds(const Progress *progress, gint64 time);
/* What the step did; or, if that turned out to be nothing, what it was to do. */
Action progress_op(const Progress *progress, const PlanStep *step);
/* Whether it has been deleted, and not yet created again. */
gboolean progress_has_down(const Progress *progress, const PlanResource *resource);
