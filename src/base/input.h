/* Bytes from outside, on their way to a parser. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* All that is left of a file or a pipe, within a limit. Errors speak of "it". */
GBytes *input_read(FILE *stream, guint max_mebibytes, GError **error);
GBytes *input_read_path(const char *path, guint max_mebibytes, GError **error);

gboolean input_starts_with(GBytes *content, const char *mark);

/* Without its byte order mark; and as UTF-8 if that says UTF-16, as Windows PowerShell's does. */
GBytes *input_decode(GBytes *content, GError **error);
