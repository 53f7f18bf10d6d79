/* The causes that any tool's plan can have, and the comparisons that find them. */
#pragma once

#include "plan/plan.h"

/* Whether the two differ only as providers spell "not set": null in place of "", 0, [] or {}. */
gboolean values_differ_in_spelling(const Value *before, const Value *after);
/* Narrows two versions of a value to the first scalars in which they differ. */
void narrow_to_difference(const Value **before, const Value **after);

/* Each adds to `causes` as causes_add() does. Call them only once all secrets are known. */

/* `path` gets its value from `attribute` of `upstream`. Either of those paths may be NULL. */
Cause *causes_add_link(GPtrArray **causes, const char *path, const PlanResource *upstream,
                       const char *attribute);
/* A root that says `path changed WHERE, "a" → "b"`, with secrets masked. */
Cause *causes_add_change(GPtrArray **causes, CauseKind kind, const char *path, const char *where,
                         const Value *before, const Value *after);
