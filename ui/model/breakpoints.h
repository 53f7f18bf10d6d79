/* Where a run pauses. Steps are known by resource and operation, so these outlast a new plan. */
#pragma once

#include "plan/driver.h"

typedef struct {
    GHashTable *ops; /* From a URN to a bit for each Action. */
    gboolean deletes;
} Breakpoints;

void breakpoints_init(Breakpoints *breakpoints);
void breakpoints_clear(Breakpoints *breakpoints);

/* Whether one is set on this very step. */
gboolean breakpoints_has(const Breakpoints *breakpoints, const PlanStep *step);
gboolean breakpoints_stop_at(const Breakpoints *breakpoints, const PlanStep *step);
void breakpoints_toggle(Breakpoints *breakpoints, const PlanStep *step);
