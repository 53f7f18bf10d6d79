/* Values as YAML text. */
#pragma once

#include "base/value.h"

/* Appends `value` in block style, with no final newline. `text` must already end at `column`,
 * which counts from 0. Reveals secrets. */
void yaml_append(GString *text, const Value *value, guint column);
