/* A plan's resources and dependencies, without the implicit ones. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

/* One row for each resource, beside its lanes. */
void plan_graph_render(Styled *out, const Plan *plan);
/* For Graphviz. Arrows lead from a resource to those that use it. */
char *plan_graph_dot(const Plan *plan);
