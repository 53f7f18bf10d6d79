/* One run of a plan, as the operator sees and steers it. */
#pragma once

#include "report/progress.h"
#include "ui/model/breakpoints.h"

typedef enum {
    ROLLOUT_GOING,
    ROLLOUT_PAUSED,
    ROLLOUT_STOPPING, /* Steps under way are finishing. */
    ROLLOUT_CANCELLING,
    ROLLOUT_OVER,
} RolloutState;

typedef struct {
    Driver *driver;
    Progress *progress;
    RolloutState state;
    gboolean stepwise;
    char *pause_reason;       /* Or NULL. */
    Diagnostics *diagnostics; /* From outside any step. */
    Event *finished;          /* Once it is over. */
} Rollout;

/* The only place that sends REQUEST_RUN. */
Rollout *rollout_start(Driver *driver, const Plan *plan, const Breakpoints *breakpoints,
                       gboolean stepwise, gint64 now);
void rollout_free(Rollout *rollout);

/* These accept NULL. */
gboolean rollout_is_active(const Rollout *rollout);
StepStatus rollout_status(const Rollout *rollout, const PlanStep *step);
/* The step that says most about how `resource` is doing, or NULL if it has none. */
const PlanStep *rollout_current_step(const Rollout *rollout, const PlanResource *resource);

/* The step that most needs watching: a failed one, a running one, or the next. May be NULL. */
const PlanStep *rollout_front(const Rollout *rollout);

/* `step` may be NULL. */
void rollout_send(Rollout *rollout, RequestKind kind, const PlanStep *step);
/* Sets or clears a pause before `step`, or before every delete if that is NULL. */
void rollout_break(Rollout *rollout, const PlanStep *step, gboolean on);
void rollout_take_event(Rollout *rollout, Event *event);
