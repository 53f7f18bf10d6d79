/* Which resources --target, --exclude and --target-dependents leave out. Each of these sets
 * `excluded`, and adds a diagnostic where a target cannot be had without more. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* For a goal whose needs are known. FALSE after such a diagnostic. */
gboolean scope_settle_goal(Evaluation *evaluation, Verdict *verdict);
/* For the Verdicts on all unclaimed entries, in the state's order. */
void scope_settle_leftovers(Evaluation *evaluation, const GPtrArray *leftovers);
