/* Reading a file whole. */
#pragma once

#include <glib.h>

#define FILE_MAX_MEBIBYTES 256

/* Refuses anything but a regular file within the limit. A missing one is G_FILE_ERROR_NOENT. */
GBytes *file_read(const char *path, GError **error);

/* The names in a directory, sorted. */
GPtrArray *directory_list(const char *path, GError **error);
