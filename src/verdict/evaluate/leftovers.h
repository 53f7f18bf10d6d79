/* The stored resources that no goal has claimed. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* Has each decided, once the program has ended well. `unknowns` is from shadow_unknowns(). */
void leftovers_decide(Evaluation *evaluation, const GPtrArray *unknowns);
