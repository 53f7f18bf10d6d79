/* What File and Directory share: paths, ids, and the folders above them. */
#pragma once

#include "provider/builtin/type.h"

#include <sys/stat.h>

/* The absolute form of a path in the project, with `.` and `..` worked out from its text. */
char *tree_resolve(const Site *site, const char *path);
gboolean tree_same_path(const Site *site, const char *a, const char *b);

/* The absolute form of the `path` in `inputs`. */
char *tree_locate(const Site *site, const Value *inputs);
/* Gives the object the id that goes with its `path`. */
void tree_identify(const Site *site, Object *object);

/* Looks for a thing of `format` (S_IFREG or S_IFDIR) at `path`, without following a link there.
 * `out_status->st_mode` is 0 if there is none; something else in its place draws a warning. */
gboolean tree_find(const BuiltinJob *job, const char *path, mode_t format, struct stat *out_status,
                   GError **error);

/* The part of a read that is common to both: finds the object, and reads its `path` and `mode`. */
gboolean tree_read(const BuiltinJob *job, mode_t format, Object *object, GError **error);

/* Makes the missing folders above `path`, marking each as a scaffold, with an extended attribute.
 * These three need the site's tree_lock. */
gboolean tree_make_parents(const BuiltinJob *job, const char *path, GError **error);
/* Removes the scaffolds above `path` that are now empty. */
void tree_prune_parents(const char *path);
/* If the folder is a scaffold, makes it an ordinary one and returns TRUE. */
gboolean tree_claim_scaffold(const char *path);

/* The job's path for a message, quoted, or masked if it is secret. */
char *tree_show(const BuiltinJob *job);
/* Fails with `cannot VERB "path": ` and the text of errno. */
gboolean tree_fail(const BuiltinJob *job, const char *verb, GError **error);
