/* Permission bits, as people write them. */
#pragma once

#include "base/value.h"

#include <sys/types.h>

/* A string is octal. A number may have been written 644 or 0o644, which YAML turns into 420, so it
 * is accepted only if just one of those readings is a mode that anyone would set. */
gboolean mode_parse(const Value *value, mode_t *out_mode, GError **error);

/* The mode in `value`, or `fallback` if it is unset. */
mode_t mode_or(const Value *value, mode_t fallback);

/* "0644". Ignores the bits that tell a file's type. */
Value *mode_to_value(mode_t mode);
