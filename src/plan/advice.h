/* How to carry out a decision with the tool that made a plan. */
#pragma once

#include "plan/plan.h"

/* One clause: "set lifecycle { create_before_destroy = true } on aws_vpc.main". The decision names
 * single resources. For belay's own plans, it is the decision's flag. */
char *advice_for(const Plan *plan, const Decision *decision);

/* "tofu apply", "pulumi up". */
char *advice_command(const Plan *plan);

/* Whether its tool refuses any targeted run that does not name both of its addresses. */
gboolean advice_must_target(const Plan *plan, const PlanResource *resource);
