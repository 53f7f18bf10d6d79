/* What the engine knows of a goal before its provider is asked. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* Fills in what the verdict needs, whether it is excluded, which paths it ignores, and what
 * demands its replacement. FALSE, with a diagnostic, if it is targeted and cannot be. */
gboolean question_pose(Evaluation *evaluation, Verdict *verdict);
