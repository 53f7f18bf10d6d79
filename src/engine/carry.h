/* Which decisions still stand once a run has got part of the way. */
#pragma once

#include "plan/plan.h"

/* `decisions`, less those of `ran` that its run has carried out. `settled` tells, for each step of
 * `ran`, whether it is behind us. */
Decisions *decisions_carry_over(const Decisions *decisions, const Plan *ran,
                                const gboolean *settled);
