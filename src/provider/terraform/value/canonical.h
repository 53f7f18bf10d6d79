/* One spelling for each of Terraform's values, so that value_equal() agrees with Terraform. */
#pragma once

#include "provider/terraform/value/shape.h"

/* A number; or the text, as a string, if a number would lose digits; NULL if it is no number. */
Value *tf_number_from_text(const char *text);

/* What stands for a member that has not been written. */
Value *tf_empty_value(const TfShape *shape);

/* The list, set or tuple with these Values, which it may reorder. A set is sorted and has no
 * duplicates, and a block of which only one is allowed is an object or null. */
Value *tf_sequence_new(const TfShape *shape, GPtrArray *items);
