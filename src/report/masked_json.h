/* Values and text as belay's JSON spells them: {"secret": true} and {"unknown": true}. */
#pragma once

#include "base/value_json.h"
#include "plan/plan.h"

/* Hides secrets and copies of their text. Absent becomes null. */
json_t *masked_value(const Value *value);
/* The same for the sides of one change: what is secret in one side is hidden in all. */
void masked_sides(const Value *const *sides, guint count, json_t **out_sides);
/* The same for a resource's inputs or outputs, which also hide what its diff does. */
json_t *masked_properties(const PlanResource *resource, const Value *properties);
/* Free text, with secrets masked. NULL becomes null. */
json_t *masked_text(const char *text);
/* A name or a word, which is left as it is. NULL becomes null. */
json_t *plain_text(const char *text);

/* Reads a value back. Each secret becomes a secret that holds the number `stand_in`. */
Value *masked_read(const Value *written, int stand_in);
