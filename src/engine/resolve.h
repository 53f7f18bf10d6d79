/* Settles the operations that an interrupted run left open. */
#pragma once

#include "verdict/baseline/baseline.h"

/* Closes each that `pattern` names. With an `id`, there must be one, and the object with that id
 * is read and stored as its result. The store must be locked, and as the baseline has it. */
gboolean resolve_operations(Baseline *baseline, const char *pattern, const char *id,
                            GError **error);
