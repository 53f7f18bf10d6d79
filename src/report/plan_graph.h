/* A plan's resources and dependencies, without the implicit ones. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

/* One row for each resource, beside its lanes. `write` gets them a few at a time. */
void plan_graph_write(const Plan *plan, void (*write)(const Styled *piece));
/* For Graphviz. Arrows lead from a resource to those that use it. */
char *plan_graph_dot(const Plan *plan);
