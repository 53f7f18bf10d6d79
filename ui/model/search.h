/* A resource's values as they may be shown, and searching in them. */
#pragma once

#include "plan/plan.h"

/* `value` is its inputs or outputs, or NULL. Whatever its diff would not show becomes a secret. */
Value *resource_masked_value(const PlanResource *resource, const Value *value);

/* In its name, type, id, keys and values, without case; never in a secret, or in a copy of one. */
gboolean resource_contains(const PlanResource *resource, const char *query);
