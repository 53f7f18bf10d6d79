/* What Terraform works out itself before it asks a provider for a plan. Values are canonical. */
#pragma once

#include "provider/terraform/value/shape.h"

/* The proposed new state: `config`, with computed attributes that it leaves unset as they are in
 * `prior`, which may be NULL. */
Value *tf_propose(const TfShape *shape, const Value *prior, const Value *config);

/* Whether the path leads among several items of a set in `value`: their order means nothing. */
gboolean tf_path_is_ambiguous(const TfShape *shape, const Value *value, const char *text);
/* `value` with what `prior` has at each of `paths`. */
Value *tf_hold_paths(const TfShape *shape, const Value *value, const Value *prior,
                     const GPtrArray *paths);
/* `config` without the attributes that only the provider may set. */
Value *tf_drop_computed(const TfShape *shape, const Value *config);
