/* Where a provider will act, for the confirmation. */
#pragma once

#include "base/value.h"

/* "us-east-1, profile prod", from the configuration or else the environment; NULL if neither says.
 * `source` is the provider's, such as "hashicorp/aws". */
char *tf_place(const char *source, const Value *config);
