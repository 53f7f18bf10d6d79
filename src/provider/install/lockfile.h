/* A project's belay.lock.yaml, as a value: a map from each plugin's key to a map from each of its
 * locked versions to a pin. A pin is a map with any of these:
 *
 *   url       the pluginDownloadURL that it came from
 *   archives  a map from platform to the SHA-256 of the archive
 *   programs  a map from platform to the SHA-256 of the executable */
#pragma once

#include "base/value.h"

#define LOCKFILE_NAME "belay.lock.yaml"
#define PIN_URL "url"
#define PIN_ARCHIVES "archives"
#define PIN_PROGRAMS "programs"

/* An empty map if the project has none. */
Value *lockfile_load(const char *project_directory, GError **error);
/* Sets one pin, or removes it (NULL), in the file as it is now. Returns the new content. */
Value *lockfile_update(const char *project_directory, const char *key, const char *version,
                       const Value *pin, GError **error);

/* This platform's hash in PIN_ARCHIVES or PIN_PROGRAMS; or NULL. */
const char *pin_hash(const Value *pin, const char *kind);
/* All that either knows; `trusted` wins. Either may be NULL. */
Value *pin_merge(const Value *trusted, const Value *more);
/* A pin that holds one hash, for this platform. */
Value *pin_new(const char *kind, const char *hash);
