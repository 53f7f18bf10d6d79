/* The links from a resource to a root cause, as far as a report follows them. */
#pragma once

#include "plan/routes.h"

typedef struct {
    GArray *links; /* WhyLink; at least one. */
    guint elided;  /* If not 0, only the two ends are in `links`, and this many lie between. */
} Chain;

/* Its cost is bounded, however long the route is, so a report on every resource stays linear. */
Chain chain_follow(const Plan *plan, const PlanResource *resource, const Route *route);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)
