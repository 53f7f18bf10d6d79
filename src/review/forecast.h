/* What another tool would do with its plan, once the operator's decisions are put in its words. */
#pragma once

#include "catalog/catalog.h"
#include "review/foreign.h"

/* A sealed plan, with the steps in that tool's order, and the hazards of that order. `decisions`
 * may be NULL. A decision that names nothing, or that the tool could not keep, is an error. */
Plan *forecast_plan(const Foreign *stated, const Decisions *decisions, const Catalog *catalog,
                    GError **error);
