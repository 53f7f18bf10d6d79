/* A project's database file, and its copy under XDG_STATE_HOME. */
#pragma once

#include "state/local/database.h"

#define DATABASE_NAME "state.db"
#define DATABASE_LOCATION ".belay/" DATABASE_NAME

/* For reading, and creates nothing: the database, or else its copy, or else an empty one. */
Database *files_open(const char *project_directory, GError **error);
/* For writing: a missing database is first restored from its copy, or else created. */
Database *files_open_to_write(const char *project_directory, GError **error);

/* Says so if the state comes from the copy; otherwise NULL. */
char *files_notice(const char *project_directory);

char *files_copy_path(const char *project_directory);
gboolean files_save_copy(const char *project_directory, Database *database, GError **error);
