/* Writes a file so that it appears whole or not at all. It is not synced: a file lost in a power
 * cut is drift, which the next plan repairs. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

#define MODE_FROM_UMASK ((mode_t)-1)

/* `replaced` is the file to take the place and owner of. If it is NULL, anything at `path`, even a
 * dangling link, gives EEXIST. Sets errno on failure. */
gboolean publish_file(const char *path, const char *content, mode_t mode,
                      const struct stat *replaced);

/* Removes what a write to `path` left behind if it was killed. */
void publish_clean_up(const char *path);
