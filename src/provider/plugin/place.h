/* Where a provider will act, for the confirmation. */
#pragma once

#include "base/value.h"

/* "us-east-1, profile prod", from the configuration or else the environment; NULL if neither says.
 * `provider` is its own name, such as "aws". */
char *provider_place(const char *provider, const Value *config);
