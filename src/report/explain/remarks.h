/* What follows a resource's causes: how sure the plan is, who chose its order, and what the
 * operator could decide instead. Each adds whole lines, or nothing where it does not apply. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

/* For `cause`, which is one of `root`'s. */
void remark_on_drift(Styled *out, const Plan *plan, const PlanResource *root, const Cause *cause,
                     guint indent);
void remark_on_doubt(Styled *out, const PlanResource *resource);
/* The resource must have a strategy. */
void remark_on_order(Styled *out, const Plan *plan, const PlanResource *resource);
void remark_on_renames(Styled *out, const Plan *plan, const PlanResource *resource);
