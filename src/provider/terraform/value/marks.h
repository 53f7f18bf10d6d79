/* Which parts of a provider's values are secret, and which are never kept. */
#pragma once

#include "provider/terraform/value/shape.h"

/* `value`, which need not be canonical, with sensitive and write-only attributes marked. */
Value *tf_mark_sensitive(const TfShape *shape, const Value *value);
/* As tf_mark_sensitive, and also marks what is secret at the same path of `source`. */
Value *tf_mark_state(const TfShape *shape, const Value *state, const Value *source);

Value *tf_drop_write_only(const TfShape *shape, const Value *value);
