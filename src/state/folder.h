/* A project's .belay folder. */
#pragma once

#include <glib.h>

/* The path of `name` in the folder. */
char *folder_path(const char *project_directory, const char *name);
/* Makes the folder, for its owner only and ignored by git. */
gboolean folder_make(const char *project_directory, GError **error);

/* Makes any directory with its parents, for its owner only. */
gboolean private_directory_make(const char *path, GError **error);
