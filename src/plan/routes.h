/* Follows each resource's causes to their roots. */
#pragma once

#include "plan/plan.h"

/* A resource keeps the routes to its nearest roots, and no more than this. */
#define MAX_ROUTES 16

/* Fills in `routes` throughout a plan whose resources are indexed. */
void routes_find(Plan *plan);
