/* The driver of another tool's plan. It answers decisions with what that tool would then do, and
 * runs nothing. While a stream is still coming, partial plans answer the first request. */
#pragma once

#include "catalog/catalog.h"
#include "plan/driver.h"
#include "review/intake.h"

/* Takes `intake` and `catalog`. */
Driver *reviewer_new(Intake *intake, Catalog *catalog, gboolean partial_plans);
