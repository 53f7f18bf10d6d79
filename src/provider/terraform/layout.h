/* A provider upgrades a state from Terraform's own JSON, which spells lone blocks and values of no
 * fixed type differently. By then the schema that wrote the state is gone, so a layout, stored
 * beside the state, says where those are. */
#pragma once

#include "provider/terraform/shape.h"

/* A map from path to "block" or "untyped"; NULL if it would be empty. */
Value *tf_layout_of(const TfShape *shape, const Value *state);
/* `state` as Terraform would have stored it. */
Value *tf_layout_restore(const Value *layout, const Value *state);
