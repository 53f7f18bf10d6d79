/* The type of a YAML scalar. */
#pragma once

#include "base/value.h"

/* Text with no quotes or tag, by YAML's core schema. A number that would not be written back the
 * same (0644, 1.10, 012345678901) stays a string, so that nothing of it is lost. */
Value *scalar_from_bare(const char *text);
/* NULL if the tag is not the core schema's, or the text does not fit it. */
Value *scalar_from_tagged(const char *tag, const char *text);

/* The finite number that `text` spells in decimal, such as 1.10 or 1e3; otherwise NULL. */
Value *number_parse(const char *text);
