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
} Proposal;

Proposal *proposal_take(Decisions *decisions);
void proposal_free(Proposal *proposal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposal, proposal_free)

/* A replace or a plain delete. */
gboolean resource_can_switch(const PlanResource *resource);

/* Gives all of `resources` the order that `lead` does not have. */
Proposal *propose_switch(const Plan *plan, const PlanResource *lead, const GPtrArray *resources);
/* Adds a decision of `kind` for each resource; or, if all have one, takes those away. */
Proposal *propose_toggle(const Plan *plan, DecisionKind kind, const GPtrArray *resources);

/* Whether `answer` fell short. If so, `decisions` is now what to ask for next. */
gboolean proposal_retry(Proposal *proposal, const Plan *answer);
