/* The rule that holds a run, or a fresh plan, to what was approved. */
#pragma once

#include "plan/plan.h"

/* How doing `action` with `changes` goes beyond `approved`, as a sentence; NULL if it does not.
 * `approved` is NULL if the plan did not have the resource at all. */
char *departure_describe(const PlanResource *approved, const char *name, Action action,
                         const GPtrArray *changes);

/* A sentence for each way in which `fresh` does something that `approved` does not. */
GPtrArray *plan_departures(const Plan *approved, const Plan *fresh);
/* The same, less what --yes allows: whatever befalls a resource that was undetermined, and the
 * making of one that `approved` could not show. */
GPtrArray *plan_departures_foreseeable(const Plan *approved, const Plan *fresh);
