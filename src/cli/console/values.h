/* Config values and stack outputs, as plain lines. Secrets are masked unless `reveal`. */
#pragma once

#include "base/value.h"

/* A string as it is, and anything else as JSON. */
char *values_text(const Value *value, gboolean reveal);

/* A pipe gets the exact text, and a terminal printable text. */
void values_print_one(const Value *value, gboolean reveal);
/* A line for each key of `map`. */
void values_print_all(const Value *map, gboolean reveal);
