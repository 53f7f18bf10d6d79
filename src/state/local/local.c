/* Opening, locking and deleting a stack. */
#include "state/local/local.h"

#include "base/error.h"
#include "state/folder.h"
#include "state/local/files.h"

#include <errno.h>
#include <glib/gstdio.h>

static void point_to_copy(const Store *store, GError **error)
{
    g_autofree char *copy = files_copy_path(store->directory);
    g_autofree char *missing = files_notice(store->directory);
    if (!error || missing || !g_file_test(copy, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) cause = g_steal_pointer(error);
    fail(error, "%s\nIf the file is beyond repair, move it away, and belay uses its copy %s",
         cause->message, copy);
}

static gboolean reconnect(Store *store, gboolean to_write, GError **error)
{
    g_clear_pointer(&store->local->database, database_close);
    store->local->database = to_write ? files_open_to_write(store->directory, error)
                                      : files_open(store->directory, error);
    if (store->local->database)
        return TRUE;
    if (!to_write)
        point_to_copy(store, error);
    return FALSE;
}

Database *local_database(Store *store, GError **error)
{
    gboolean stale = store->directory && !store->local->lock &&
                     !(store->local->database && database_is_live(store->local->database));
    if (stale && !reconnect(store, FALSE, error))
        return NULL;
    return store->local->database;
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
    if (!folder_make(store->directory, error) ||
        !(store->local->lock = lock_acquire(path, store->user, error)))
        return FALSE;
    g_autofree char *copy = files_copy_path(store->directory);
    store->local->copy_is_stale = !g_file_test(copy, G_FILE_TEST_EXISTS);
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
                            SQL_TEXT(store->stack), SQL_TEXT(store->local->token)),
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
    store->local->copy_is_stale |= unfinished != 0;
    store->last_key = row.last_key;
    store->cipher.salt = row.salt;
    return TRUE;
}

static void unlock(Store *store)
{
    g_clear_pointer(&store->local->lock, lock_release);
    g_clear_pointer(&store->local->token, g_free);
}

static gboolean lock(Store *store, GError **error)
{
    store->local->token = g_uuid_string_random();
    if ((!store->directory || lock_on_disk(store, error)) &&
        database_write(store->local->database, become_writer, store, error))
        return TRUE;
    unlock(store);
    return FALSE;
}

static char *holder_of(Store *store)
{
    if (!store->directory || store->local->lock)
        return NULL;
    g_autofree char *path = lock_path(store);
    return lock_holder(path);
}

static gboolean break_lock(Store *store, GError **error)
{
    g_autofree char *holder = holder_of(store);
    if (!holder)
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
                                SQL_TEXT(fenced->store->local->token),
                                SQL_TEXT(fenced->store->stack)),
                          &is_writer, error))
        return FALSE;
    if (!is_writer)
        return fail_with(error, BELAY_ERROR_LOCKED,
                         "the stack's lock was broken, and another process has taken it since");
    return fenced->body(database, fenced->data, error);
}

gboolean local_transact(Store *store, TransactionFunc body, gpointer data, GError **error)
{
    return database_write(store->local->database, write_if_writer, &(Fenced){store, body, data},
                          error);
}

void local_refresh_copy(Store *store)
{
    g_autoptr(GError) error = NULL;
    if (!store->directory || files_save_copy(store->directory, store->local->database, &error)) {
        store->local->copy_is_stale = FALSE;
        return;
    }
    g_autofree char *copy = files_copy_path(store->directory);
    store_notify(store, "The state is saved, but its copy %s is out of date: %s", copy,
                 error->message);
}

static gboolean delete_stack(Database *database, gpointer stack, GError **error)
{
    return database_run(database, QUERY("DELETE FROM stacks WHERE name = ?", SQL_TEXT(stack)),
                        error);
}

static gboolean remove_stack(Store *store, GError **error)
{
    if (!local_transact(store, delete_stack, (gpointer)store->stack, error))
        return FALSE;
    local_refresh_copy(store);
    return TRUE;
}

static void end_run(Store *store)
{
    if (store->local->copy_is_stale)
        local_refresh_copy(store);
}

static void finalize(Store *store)
{
    g_clear_pointer(&store->local->database, database_close);
    g_free(store->local);
}

static const StoreClass local_class = {
    .finalize = finalize,
    .revision = local_revision,
    .read = local_read,
    .list_stacks = local_list_stacks,
    .runs = local_runs,
    .steps = local_steps,
    .recent_steps = local_recent_steps,
    .lock = lock,
    .unlock = unlock,
    .lock_holder = holder_of,
    .break_lock = break_lock,
    .write = local_write,
    .end_run = end_run,
    .change_passphrase = local_change_passphrase,
    .remove = remove_stack,
};

gboolean local_attach(Store *store, GError **error)
{
    store->class = &local_class;
    store->local = g_new0(Local, 1);
    store->location = store->directory ? DATABASE_LOCATION : "memory";
    if (store->directory)
        store->notice = files_notice(store->directory);
    else if (!(store->local->database = database_new(error)))
        return FALSE;
    g_autofree char *revision = store_revision(store, error);
    return revision != NULL;
}
