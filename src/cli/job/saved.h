/* Plans in files. */
#pragma once

#include "report/plan_json.h"

/* Replaces the file atomically, readable by its owner only. */
gboolean saved_plan_write(const char *path, const Plan *plan, const char *seed, GError **error);
/* "-" is standard input. `out_seed` may be NULL. */
Plan *saved_plan_read(const char *path, const char **out_seed, GError **error);

/* BELAY_ERROR_DECIDE, with the differences, unless `fresh` does only what `saved` approves. */
gboolean saved_plan_check(const Plan *saved, const Plan *fresh, GError **error);
