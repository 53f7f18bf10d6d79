/* What calls for a replace whatever the provider says: the operator, a taint, an option, or the
 * early delete of something that the resource holds. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* For a verdict with a goal and a stored entry. Each demand becomes one of its causes. */
void demands_gather(const Evaluation *evaluation, Verdict *verdict);
