/* A mask has the shape of a value, with `true` at each place that it marks. Any may be NULL. */
#pragma once

#include "base/value.h"

/* Each replaces `*value`. Secrets are remembered, so that their copies are masked too. */
void mask_unknowns(Value **value, const Value *mask);
void mask_secrets(Value **value, const Value *mask);
/* Makes it secret wherever `other`, another version of it, is. */
void mask_like(Value **value, const Value *other);
