/* A project's .belay folder, and the copy of its database under XDG_STATE_HOME. */
#pragma once

#include "state/database.h"

#define DATABASE_LOCATION ".belay/state.db"

/* The path of `name` in the folder. */
char *folder_path(const char *project_directory, const char *name);
/* Makes the folder, for its owner only and ignored by git. */
gboolean folder_make(const char *project_directory, GError **error);

/* For reading, and creates nothing: the database, or else its copy, or else an empty one. */
Database *folder_open(const char *project_directory, GError **error);
/* For writing: a missing database is first restored from its copy, or else created. */
Database *folder_open_to_write(const char *project_directory, GError **error);

/* Says so if the state comes from the copy; otherwise NULL. */
char *folder_notice(const char *project_directory);

char *folder_copy_path(const char *project_directory);
gboolean folder_save_copy(const char *project_directory, Database *database, GError **error);
