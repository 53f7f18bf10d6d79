/* Marks as secret all that a diff must not show. This comes before any text is split or parsed,
 * so the rest of the diff only has to mask what is marked. */
#pragma once

#include "plan/plan.h"

/* `value` with a mark on each part that holds a secret's text, even escaped or encoded as YAML. */
Value *conceal_copies(const Value *value);

/* Gives each of the `count` values, which are versions of one property, a mark on its copies of
 * secrets and wherever another version has one. */
void conceal_versions(Value **versions, guint count);

/* A key or a path, with secrets masked. */
char *conceal_label(const char *label);

/* Whether a diff would hide some of it for the sake of another version, or by hideDiffs. */
gboolean conceal_withholds(const Change *change);
/* `value`, the inputs or outputs of `resource` or NULL, with a mark on its copies of secrets and on
 * each property that has a withheld change. */
Value *conceal_properties(const PlanResource *resource, const Value *value);
