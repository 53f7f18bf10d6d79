/* Following causes through a plan. */
#pragma once

#include "plan/plan.h"

typedef enum {
    TRACE_NONE,
    TRACE_SELF,
    TRACE_CAUSE, /* On the way from it to a root cause. */
    TRACE_BLAST, /* Changes because it does. */
} Trace;

/* A Trace for each resource, by index. `resource` may be NULL. */
guint8 *trace_from(const Plan *plan, const PlanResource *resource);

/* The way to its nearest root cause, or NULL. */
const Route *trace_route(const PlanResource *resource);
/* Whether it is where a replace begins that goes on to change others. */
gboolean trace_is_root(const PlanResource *resource);
/* The root cause of `resource`, and every change that follows from that. */
GPtrArray *trace_cascade(const Plan *plan, const PlanResource *resource);

/* The change to look at first; NULL if there is none. */
const PlanResource *trace_riskiest(const Plan *plan);

/* For each root cause, an array of those of `resources` that follow from it, nearest first.
 * Each must have a route. */
GPtrArray *trace_groups(const GPtrArray *resources);
