/* Opening, locking and deleting a stack. */
#include "state/store_private.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/folder.h"

#include <errno.h>
#include <glib/gstdio.h>

gboolean store_blame(const Store *store, const char *verb, GError **error)
{
    if (error && !g_error_matches(*error, BELAY_ERROR, BELAY_ERROR_PASSPHRASE) &&
        !g_error_matches(*error, BELAY_ERROR, BELAY_ERROR_LOCKED))
        g_prefix_error(error, "cannot %s %s: ", verb,
                       store->directory ? DATABASE_LOCATION : "state");
    return FALSE;
}

static void point_to_copy(const Store *store, GError **error)
{
    g_autofree char *copy = folder_copy_path(store->directory);
    g_autofree char *missing = folder_notice(store->directory);
    if (!error || missing || !g_file_test(copy, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    fail(error, "%s\nIf the file is beyond repair, move it away, and belay uses its copy %s",
         cause->message, copy);
}

static gboolean reconnect(Store *store, gboolean to_write, GError **error)
{
    g_clear_pointer(&store->database, database_close);
    store->database = to_write ? folder_open_to_write(store->directory, error)
                               : folder_open(store->directory, error);
    if (store->database)
        return TRUE;
    if (!to_write)
        point_to_copy(store, error);
    return FALSE;
}

Database *store_database(Store *store, GError **error)
{
    gboolean stale =
        store->directory && !store->lock && !(store->database && database_is_live(store->database));
    if (stale && !reconnect(store, FALSE, error))
        return NULL;
    return store->database;
}

static void change_clear(gpointer data)
{
    g_bytes_unref(((RecordChange *)data)->body);
}

Store *store_open(const StoreOptions *options, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->directory = g_strdup(options->project_directory);
    store->stack = intern(options->stack);
    store->cipher.vault = options->vault;
    store->offered_salt = intern(options->salt);
    store->changes = g_array_new(FALSE, FALSE, sizeof(RecordChange));
    g_array_set_clear_func(store->changes, change_clear);
    store->steps = g_array_new(FALSE, FALSE, sizeof(StepRecord));
    if (store->directory)
        store->notice = folder_notice(store->directory);
    else if (!(store->database = database_new(error)))
        return NULL;

    /* This tries the database, and learns the salt. */
    g_autofree char *revision = store_revision(store, error);
    return revision ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
    store_unlock(store);
    g_clear_pointer(&store->database, database_close);
    g_clear_pointer(&store->expectations, g_hash_table_unref);
    g_array_unref(store->changes);
    g_array_unref(store->steps);
    g_free(store->notice);
    g_free(store->directory);
    g_free(store);
}

const char *store_location(Store *store)
{
    return store->directory ? DATABASE_LOCATION : "memory";
}

const char *store_salt(Store *store)
{
    return store->cipher.salt ? store->cipher.salt : store->offered_salt;
}

char *store_notice(Store *store)
{
    return g_steal_pointer(&store->notice);
}

static char *lock_path(const Store *store)
{
    g_autofree char *escaped = g_uri_escape_string(store->stack, NULL, FALSE);
    g_autofree char *name = g_strconcat(escaped, ".lock", NULL);
    return folder_path(store->directory, name);
}

static gboolean lock_on_disk(Store *store, GError **error)
{
    g_autofree char *path = lock_path(store);
    if (!folder_make(store->directory, error) || !(store->lock = lock_acquire(path, error)))
        return FALSE;
    g_autofree char *copy = folder_copy_path(store->directory);
    store->copy_is_stale = !g_file_test(copy, G_FILE_TEST_EXISTS);
    return reconnect(store, TRUE, error);
}

static gboolean become_writer(Database *database, gpointer data, GError **error)
{
    Store *store = data;
    g_auto(StackRow) row = {0};
    gint64 unfinished = 0;
    if (!database_run(database,
                      QUERY("INSERT INTO stacks (name, writer) VALUES (?1, ?2) "
                            "ON CONFLICT DO UPDATE SET writer = ?2",
                            SQL_TEXT(store->stack), SQL_TEXT(store->token)),
                      error) ||
        !database_get_int(database,
                          QUERY("UPDATE runs SET result = 'interrupted' "
                                "WHERE stack = ? AND result IS NULL RETURNING number",
                                SQL_TEXT(store->stack)),
                          &unfinished, error) ||
        !database_get_int(
            database, QUERY("SELECT max(number) FROM runs WHERE stack = ?", SQL_TEXT(store->stack)),
            &store->last_run, error) ||
        !stack_row_read(database, store->stack, &row, error))
        return FALSE;
    store->copy_is_stale |= unfinished != 0;
    store->last_key = row.last_key;
    store->cipher.salt = row.salt;
    return TRUE;
}

gboolean store_lock(Store *store, GError **error)
{
    if (store->token)
        return TRUE;
    store->token = g_uuid_string_random();
    if ((!store->directory || lock_on_disk(store, error)) &&
        database_write(store->database, become_writer, store, error))
        return TRUE;
    store_unlock(store);
    return store_blame(store, "write", error);
}

void store_unlock(Store *store)
{
    store_drop_writes(store);
    g_clear_pointer(&store->lock, lock_release);
    g_clear_pointer(&store->token, g_free);
}

char *store_lock_holder(Store *store)
{
    if (!store->directory || store->lock)
        return NULL;
    g_autofree char *path = lock_path(store);
    return lock_holder(path);
}

gboolean store_break_lock(Store *store, GError **error)
{
    if (!store->directory)
        return TRUE;
    g_autofree char *path = lock_path(store);
    return g_unlink(path) == 0 || errno == ENOENT ||
           fail(error, "cannot remove %s: %s", path, g_strerror(errno));
}

typedef struct {
    const Store *store;
    TransactionFunc body;
    gpointer data;
} Fenced;

static gboolean write_if_writer(Database *database, gpointer data, GError **error)
{
    const Fenced *fenced = data;
    gint64 is_writer = 0;
    if (!database_get_int(database,
                          QUERY("SELECT writer = ? FROM stacks WHERE name = ?",
                                SQL_TEXT(fenced->store->token), SQL_TEXT(fenced->store->stack)),
                          &is_writer, error))
        return FALSE;
    if (!is_writer)
        return fail_with(error, BELAY_ERROR_LOCKED,
                         "the stack's lock was broken, and another process has taken it since");
    return fenced->body(database, fenced->data, error);
}

gboolean store_transact(Store *store, TransactionFunc body, gpointer data, GError **error)
{
    if (!store->token)
        return fail(error, "the stack must be locked before it is changed");
    return database_write(store->database, write_if_writer, &(Fenced){store, body, data}, error) ||
           store_blame(store, "write", error);
}

void store_refresh_copy(Store *store)
{
    g_autoptr(GError) error = NULL;
    if (!store->directory || folder_save_copy(store->directory, store->database, &error)) {
        store->copy_is_stale = FALSE;
        return;
    }
    g_autofree char *copy = folder_copy_path(store->directory);
    g_free(store->notice);
    store->notice = g_strdup_printf("The state is saved, but its copy %s is out of date: %s", copy,
                                    error->message);
}

static gboolean delete_stack(Database *database, gpointer stack, GError **error)
{
    return database_run(database, QUERY("DELETE FROM stacks WHERE name = ?", SQL_TEXT(stack)),
                        error);
}

gboolean store_delete(Store *store, GError **error)
{
    if (!store_transact(store, delete_stack, (gpointer)store->stack, error))
        return FALSE;
    store->cipher.salt = NULL;
    store_refresh_copy(store);
    store_unlock(store);
    return TRUE;
}
