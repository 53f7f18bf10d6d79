/* JSON and YAML inside strings. */
#pragma once

#include "base/value.h"

/* The list or map that `text` spells, or NULL. `*out_format` becomes "JSON" or "YAML". */
Value *embedded_parse(const char *text, const char **out_format);

/* Whether two YAML texts have the same comments. Some matter, as #cloud-config does. */
gboolean embedded_comments_equal(const char *a, const char *b);
