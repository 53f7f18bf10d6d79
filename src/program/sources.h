/* The files that a program was made from or has read, to tell when a plan is stale. */
#pragma once

#include <glib.h>

typedef struct SourceFiles SourceFiles;

/* Names are relative to `directory`, or absolute. */
SourceFiles *source_files_new(const char *directory);
void source_files_free(SourceFiles *files);

/* Remembers the latest digest of a file or a directory; NULL if it must stay absent. */
void source_files_add(SourceFiles *files, const char *name, const char *digest);
/* The same for a file's content, or NULL. */
void source_files_add_content(SourceFiles *files, const char *name, GBytes *content);
void source_files_remove(SourceFiles *files, const char *name);

char *source_files_fingerprint(const SourceFiles *files);
gboolean source_files_changed(const SourceFiles *files);

/* The names in a directory that an archive of it holds, sorted. As under Pulumi, that leaves out
 * the state's folder and links to directories. */
GPtrArray *archive_members(const char *directory, GError **error);
/* The SHA-256 of a file, or one over the names and contents of those members of a directory. */
char *path_digest(const char *path, GError **error);
