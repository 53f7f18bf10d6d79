/* What belay's spelling of a state leaves out: which objects are lists of one block, and the types
 * of dynamic values. A provider needs both to upgrade a state whose schema is gone. */
#pragma once

#include "provider/terraform/value/wire.h"

/* A map from a path to true, for a block, or else to a type; NULL if it would be empty. */
Value *tf_layout_of(const TfShape *shape, const Value *state, TfTypes *types);
void tf_layout_add_types(const Value *layout, const Value *state, TfTypes *types);
/* `state` as Terraform would have stored it. */
Value *tf_layout_restore(const Value *layout, const Value *state);
