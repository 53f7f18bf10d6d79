/* New values that keep a part of the old ones. */
#pragma once

#include "base/value.h"

/* `inputs`, with each ignored path as `old_inputs` has it. */
Value *inputs_ignoring(const Value *inputs, const Value *old_inputs, const GPtrArray *ignored);

/* The `registered` outputs of a stack or a component. One that is unknown, since what it comes from
 * was left out of the run, keeps its stored value. */
Value *outputs_to_store(const Value *stored, const Value *registered);
