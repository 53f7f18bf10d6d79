#include "state/local/files.h"

#include "base/turn.h"
#include "state/folder.h"

#include <errno.h>
#include <glib/gstdio.h>

/* What cannot be looked at may well be there, and must not pass for an empty state. */
static gboolean is_missing(const char *path)
{
    GStatBuf status;
    return g_lstat(path, &status) != 0 && errno == ENOENT;
}

char *files_copy_path(const char *project_directory)
{
    g_autofree char *resolved = realpath(project_directory, NULL);
    const char *project = resolved ? resolved : project_directory;
    g_autofree char *base = g_path_get_basename(project);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, project, -1);
    g_autofree char *name = g_strdup_printf("%.64s-%.16s.db", base, hash);
    g_autofree char *path = g_build_filename(g_get_user_state_dir(), "belay", "copies", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

char *files_notice(const char *project_directory)
{
    g_autofree char *path = folder_path(project_directory, DATABASE_NAME);
    g_autofree char *copy = files_copy_path(project_directory);
    GStatBuf status;
    if (!is_missing(path) || g_stat(copy, &status) != 0)
        return NULL;
    g_autoptr(GDateTime) saved = g_date_time_new_from_unix_local(status.st_mtime);
    g_autofree char *when = g_date_time_format(saved, "%F %T");
    return g_strdup_printf(DATABASE_LOCATION
                           " is missing, so belay uses the copy that it saved on %s, and restores "
                           "it with the next change.\nTo start with an empty state instead, delete "
                           "%s, and .belay if it is back.",
                           when, copy);
}

static Database *open_copy_or_empty(const char *project_directory, GError **error)
{
    g_autofree char *copy = files_copy_path(project_directory);
    if (!g_file_test(copy, G_FILE_TEST_EXISTS))
        return database_new(error);
    Database *database = database_open(copy, TRUE, error);
    if (!database)
        g_prefix_error(error, "it is missing, and its copy %s cannot be read: ", copy);
    return database;
}

Database *files_open(const char *project_directory, GError **error)
{
    g_autofree char *path = folder_path(project_directory, DATABASE_NAME);
    if (is_missing(path))
        return open_copy_or_empty(project_directory, error);

    /* Even a reader makes files beside a WAL database. With no log there, nobody is writing. */
    g_autofree char *folder = folder_path(project_directory, "");
    g_autofree char *log = folder_path(project_directory, DATABASE_NAME "-wal");
    return database_open(path, g_access(folder, W_OK) != 0 && is_missing(log), error);
}

static gboolean restore_or_create(const char *project_directory, const char *path, GError **error)
{
    g_autoptr(Database) source = open_copy_or_empty(project_directory, error);
    if (!source)
        return FALSE;
    /* These belong to a database that is gone, and would corrupt the new one. */
    g_autofree char *log = folder_path(project_directory, DATABASE_NAME "-wal");
    g_autofree char *log_index = folder_path(project_directory, DATABASE_NAME "-shm");
    g_unlink(log);
    g_unlink(log_index);
    return database_save_as(source, path, error);
}

Database *files_open_to_write(const char *project_directory, GError **error)
{
    if (!folder_make(project_directory, error))
        return NULL;
    g_autofree char *folder = folder_path(project_directory, "");
    g_autofree char *path = folder_path(project_directory, DATABASE_NAME);
    g_auto(Turn) turn = turn_wait(folder, error);
    if (turn < 0 || (is_missing(path) && !restore_or_create(project_directory, path, error)))
        return NULL;
    g_autoptr(Database) database = database_open(path, FALSE, error);
    if (!database ||
        !database_run(database, &(SqlQuery){.sql = "PRAGMA journal_mode = WAL"}, error))
        return NULL;
    return g_steal_pointer(&database);
}

gboolean files_save_copy(const char *project_directory, Database *database, GError **error)
{
    g_autofree char *copy = files_copy_path(project_directory);
    g_autofree char *directory = g_path_get_dirname(copy);
    if (!private_directory_make(directory, error))
        return FALSE;
    /* In turn, so that an older copy never replaces a newer one. */
    g_auto(Turn) turn = turn_wait(directory, error);
    return turn >= 0 && database_save_as(database, copy, error);
}
