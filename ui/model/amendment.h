/* The decisions that a key would lead to. Nothing here sends them. */
#pragma once

#include "plan/plan.h"

typedef struct {
    Decisions *decisions;
    /* Switching back first tries to take the earlier decision away. If that leaves a resource in
     * `switched` without `strategy`, these say it outright. Otherwise NULL. */
    Decisions *outright;
    GPtrArray *switched; /* URNs. */
    Strategy strategy;
} Amendment;

Amendment *amendment_take(Decisions *decisions);
void amendment_free(Amendment *amendment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Amendment, amendment_free)

/* A replace or a plain delete. */
gboolean resource_can_switch(const PlanResource *resource);

/* Gives all of `resources` the order that `lead` does not have. */
Amendment *propose_switch(const Plan *plan, const PlanResource *lead, const GPtrArray *resources);
/* Adds a decision of `kind` for each resource; or, if all have one, takes those away. */
Amendment *propose_toggle(const Plan *plan, DecisionKind kind, const GPtrArray *resources);

/* Whether `answer` fell short. If so, `decisions` is now what to ask for next. */
gboolean amendment_retry(Amendment *amendment, const Plan *answer);
