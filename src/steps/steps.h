/* From verdicts and decisions to a plan. It asks no provider and changes nothing. */
#pragma once

#include "verdict/assess/assessment.h"

/* Gives the plan its resources, steps and hazards. Resource i is the assessment's verdict i.
 *
 * An order may take down resources whose verdicts would keep them. It then adds those to
 * `taken_down`, a table from URN to the URN that it cannot outlive, and leaves the plan
 * unfinished: the caller assesses again. A decision that cannot be kept is an error. */
gboolean steps_plan(Plan *plan, const Assessment *assessment, const Choices *choices,
                    GHashTable *taken_down, GError **error);

/* Only the resources, for a partial plan. */
void steps_add_resources(Plan *plan, const GPtrArray *verdicts);
