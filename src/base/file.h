/* Reading and writing a file whole, and names within directories. */
#pragma once

#include <glib.h>
#include <stdio.h>

#define FILE_MAX_MEBIBYTES 256

/* Refuses anything but a regular file within the limit. A missing one is G_FILE_ERROR_NOENT. */
GBytes *file_read(const char *path, GError **error);

/* Whole or not at all, and durably. A link stays a link, and the file keeps its mode. Refuses a
 * device or a pipe, which the rename would destroy. */
gboolean file_replace(const char *path, GBytes *content, GError **error);
/* The same, but only its owner may then read it. */
gboolean file_replace_private(const char *path, GBytes *content, GError **error);

/* The same for content that is too large to hold, which `write` prints. */
typedef void (*FileWriter)(FILE *stream, gconstpointer data);
gboolean file_stream_private(const char *path, FileWriter write, gconstpointer data,
                             GError **error);

/* The names in a directory, sorted. */
GPtrArray *directory_list(const char *path, GError **error);
/* What follows "DIRECTORY/" in `path`; NULL if it starts otherwise. */
const char *directory_relative(const char *directory, const char *path);
