/* Building the hazards of a plan that is not yet sealed. */
#pragma once

#include "plan/plan.h"

#define NAMES_IN_MESSAGE 3

/* Of PlanResources: "a", "a and b", "a, b, c and 4 more". */
char *hazard_list_names(const GPtrArray *rows);

void hazard_name_resource(Hazard *hazard, const PlanResource *resource);

/* Adds a decision to the fixes. In another tool's plan, that tool's words for it come first. */
void hazard_offer_decision(Hazard *hazard, const Plan *plan, const Decision *decision);
/* The same for one about `resource`; a rename is to its `rename_to`. */
void hazard_offer(Hazard *hazard, const Plan *plan, DecisionKind kind,
                  const PlanResource *resource);

void hazard_add_data_loss(Plan *plan, const PlanResource *row);
/* For a replace that deletes first, and the `others` that go down with it. */
void hazard_add_outage(Plan *plan, const PlanResource *row, const GPtrArray *others);
/* For the `users` that still refer to `row` while it is gone. */
Hazard *hazard_add_stranded(Plan *plan, const PlanResource *row, const GPtrArray *users);

void hazard_add_protected(Plan *plan, const PlanResource *row);

typedef struct {
    const PlanResource *holder, *claimer;
    const char *key; /* Its description. */
    gboolean rivals; /* Both want the key, and neither has it. */
} Clash;

/* `b wants path "x", which a has`, and then `rest`. */
Hazard *hazard_add_clash(Plan *plan, const Clash *clash, HazardKind kind, gboolean blocking,
                         const char *rest);
