/* A plan in time: how long it takes, what it takes down, and for how long. */
#pragma once

#include "plan/plan.h"

/* A resource that does not exist between its delete and its create. */
typedef struct {
    const PlanResource *resource;
    guint waves;    /* From the delete to the create, both included. */
    double seconds; /* By past step times; 0 if history has none. */
} Outage;

gboolean resource_goes_down(const PlanResource *resource);
/* Outage, longest first. */
GArray *plan_outages(const Plan *plan);
guint plan_waves(const Plan *plan);
/* The whole run, by past step times; 0 if history has none. */
double plan_expected_seconds(const Plan *plan);

/* When each step would end if it started as soon as it could. Both arrays are by step id. */
double *plan_schedule(const Plan *plan, const double *seconds);
