/* What another tool would do with its plan, once the operator's decisions are put in its words. */
#pragma once

#include "catalog/catalog.h"
#include "review/foreign.h"

/* A sealed plan, with the steps in that tool's order, and the hazards of that order. `decisions`
 * may be NULL. A decision that names nothing, or that the tool could not keep, is an error.
 * `stated` remembers what `catalog` says of it, so each call for it must give the same one. */
Plan *forecast_plan(Foreign *stated, const Decisions *decisions, const Catalog *catalog,
                    GError **error);
