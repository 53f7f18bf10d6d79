/* Timeouts as programs write them. */
#pragma once

#include <glib.h>

/* Go's durations: numbers with units, as in 1h30m. The empty text is 0; NULL is refused. */
gboolean duration_parse(const char *text, double *out_seconds, GError **error);
