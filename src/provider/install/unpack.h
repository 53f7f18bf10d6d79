/* Unpacks a zip or a gzipped tar from a stranger. */
#pragma once

#include <gio/gio.h>

#define UNPACK_MAX_MEBIBYTES 4096
#define UNPACK_MAX_ENTRIES 100000

/* Writes only files and folders, and only within the new folder `folder`: a link, a device or a
 * path that leaves it is an error, which may leave part of the archive there. At least one file
 * at the top must have a name that starts with `program`; those are made executable. */
gboolean unpack(const char *archive, const char *folder, const char *program,
                GCancellable *cancellable, GError **error);
