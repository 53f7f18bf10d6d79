/* The ways from each resource's causes to their roots. */
#pragma once

#include "plan/plan.h"

/* For plan_seal(): fills in `routes` throughout a plan whose resources are indexed. */
void routes_find(Plan *plan);

/* One link in a chain of causes. */
typedef struct {
    const PlanResource *resource;
    const Cause *cause;
} WhyLink;

/* The WhyLinks from `resource` to the root of one of its routes. */
GArray *plan_why(const Plan *plan, const PlanResource *resource, const Route *route);
