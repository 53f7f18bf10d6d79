/* Which resource a goal is: its place under its parent, and the stored entry that it continues. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* Enters the verdict under its URN, and claims its entry by that, an alias or a rename.
 * FALSE, with a diagnostic or a refusal, if that conflicts with another. */
gboolean identity_establish(Evaluation *evaluation, Verdict *verdict);
