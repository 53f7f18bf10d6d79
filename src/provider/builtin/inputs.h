/* Checks and compares the inputs of any built-in type, from its table. */
#pragma once

#include "provider/builtin/type.h"

/* The job's inputs in their stored form, or NULL after a complaint about each bad one.
 * Unknowns pass, and so does whatever the old object already has. */
Value *inputs_check(const BuiltinType *type, const BuiltinJob *job, GError **error);

/* Sets the proposal's `changed` and `replace_paths`, for a job with an old object. */
void inputs_compare(const BuiltinType *type, const BuiltinJob *job, Proposal *proposal);
