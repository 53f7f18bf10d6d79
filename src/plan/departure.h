/* The rule that holds a run, or a fresh plan, to what was approved. */
#pragma once

#include "plan/plan.h"

/* How doing `action` with `changes` goes beyond `approved`, as a sentence; NULL if it does not.
 * `approved` is NULL if the plan did not have the resource at all. */
char *departure_describe(const PlanResource *approved, const char *name, Action action,
                         const GPtrArray *changes);
