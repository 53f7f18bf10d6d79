/* The SHA-256 of the tar file that Pulumi would make of some files, so that an archive has the
 * same hash under both tools. No file is written. */
#pragma once

#include <glib.h>

typedef struct TarHash TarHash;

TarHash *tar_hash_new(void);
void tar_hash_free(TarHash *tar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarHash, tar_hash_free)

/* Only the first member of each name counts. */
void tar_hash_add(TarHash *tar, const char *name, gconstpointer content, gsize size);
/* Ends the file. The text belongs to `tar`. */
const char *tar_hash_finish(TarHash *tar);
