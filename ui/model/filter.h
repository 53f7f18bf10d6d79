/* Which resources the lists show. */
#pragma once

#include "plan/plan.h"

/* Each is a set of bits. With neither, everything passes. */
typedef struct {
    guint actions;
    guint hazards;
} Filter;

gboolean filter_is_on(Filter filter);
gboolean filter_passes(Filter filter, const PlanResource *resource);
/* "delete", "replace or delete", "outage hazard". */
char *filter_describe(Filter filter);
guint filter_count(Filter filter, const Plan *plan);
guint filter_hidden_deletes(Filter filter, const Plan *plan);
