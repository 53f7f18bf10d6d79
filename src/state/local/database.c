#include "state/local/database.h"

#include "base/error.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

enum {
    APPLICATION_ID = 0x62656c79, /* Both as in schema.sql. */
    FORMAT_VERSION = 1,
    BUSY_TIMEOUT_MS = 60 * 1000, /* Others hold the database for one flush at a time. */
};

struct Database {
    sqlite3 *handle;
    GHashTable *statements; /* By the address of their SQL. */
    gboolean writable_file;
};

static gboolean database_fail(const Database *database, GError **error)
{
    const char *message = sqlite3_errmsg(database->handle);
    int system_error = sqlite3_system_errno(database->handle);
    switch (sqlite3_errcode(database->handle)) {
    case SQLITE_FULL:
        return fail(error, "the disk is full");
    case SQLITE_READONLY:
        return fail(error, "the file or its folder is read-only");
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
        return fail(error, "the file is damaged, or is no belay state (%s)", message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        if (system_error != 0)
            return fail(error, "%s: %s", message, g_strerror(system_error));
        G_GNUC_FALLTHROUGH;
    default:
        return fail(error, "%s", message);
    }
}

static gboolean execute(Database *database, const char *script, GError **error)
{
    return sqlite3_exec(database->handle, script, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database, error);
}

static void finalize_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

static Database *connect_to(const char *uri, GError **error)
{
    g_autoptr(Database) database = g_new0(Database, 1);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &database->handle, flags, NULL) != SQLITE_OK) {
        database_fail(database, error);
        return NULL;
    }
    sqlite3_busy_timeout(database->handle, BUSY_TIMEOUT_MS);
    /* secure_delete: what an old passphrase encrypted must not linger in free pages. */
    if (!execute(database,
                 "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                 "PRAGMA temp_store = MEMORY",
                 error))
        return NULL;
    return g_steal_pointer(&database);
}

static gboolean check_format(Database *database, GError **error)
{
    gint64 application = 0;
    gint64 version = 0;
    if (!database_get_int(database, &(SqlQuery){.sql = "PRAGMA application_id"}, &application,
                          error) ||
        !database_get_int(database, &(SqlQuery){.sql = "PRAGMA user_version"}, &version, error))
        return FALSE;
    if (application != APPLICATION_ID)
        return fail(error, "the file is no belay state");
    if (version > FORMAT_VERSION)
        return fail(error,
                    "the state has format %" G_GINT64_FORMAT
                    ", and this belay reads up to format %d: upgrade belay",
                    version, FORMAT_VERSION);
    return TRUE;
}

Database *database_open(const char *path, gboolean frozen, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *uri = g_strconcat("file://", escaped, frozen ? "?immutable=1" : "", NULL);
    g_autoptr(Database) database = connect_to(uri, error);
    if (!database || !check_format(database, error))
        return NULL;
    database->writable_file = !frozen;
    return g_steal_pointer(&database);
}

Database *database_new(GError **error)
{
    g_autoptr(GBytes) schema =
        g_resources_lookup_data("/belay/src/state/local/schema.sql", 0, error);
    g_autoptr(Database) database = schema ? connect_to(":memory:", error) : NULL;
    if (!database || !execute(database, g_bytes_get_data(schema, NULL), error))
        return NULL;
    return g_steal_pointer(&database);
}

void database_close(Database *database)
{
    g_hash_table_unref(database->statements);
    sqlite3_close(database->handle);
    g_free(database);
}

gboolean database_is_live(Database *database)
{
    int moved = 0;
    sqlite3_file_control(database->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return database->writable_file && !moved;
}

gboolean database_save_as(Database *database, const char *path, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    g_autofree char *journal = g_strconcat(draft, "-journal", NULL);
    /* A crash may have left either. SQLite fills the empty file and keeps its mode. */
    g_unlink(draft);
    g_unlink(journal);
    gboolean saved =
        g_file_set_contents_full(draft, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
        database_run(database, QUERY("VACUUM INTO ?", SQL_TEXT(draft)), error) &&
        (g_rename(draft, path) == 0 || fail(error, "%s", g_strerror(errno)));
    if (!saved)
        g_unlink(draft);
    return saved;
}

static void bind(sqlite3_stmt *statement, int index, const SqlParameter *parameter)
{
    switch (parameter->type) {
    case SQLITE_INTEGER:
        sqlite3_bind_int64(statement, index, parameter->integer);
        break;
    case SQLITE_FLOAT:
        sqlite3_bind_double(statement, index, parameter->real);
        break;
    case SQLITE_TEXT:
        sqlite3_bind_text(statement, index, parameter->text, -1, SQLITE_STATIC);
        break;
    case SQLITE_BLOB:
        sqlite3_bind_blob64(statement, index, g_bytes_get_data(parameter->blob, NULL),
                            g_bytes_get_size(parameter->blob), SQLITE_STATIC);
        break;
    default:
        break;
    }
}

static sqlite3_stmt *prepare(Database *database, const SqlQuery *query, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, query->sql);
    if (!statement) {
        if (sqlite3_prepare_v2(database->handle, query->sql, -1, &statement, NULL) != SQLITE_OK) {
            database_fail(database, error);
            return NULL;
        }
        g_hash_table_insert(database->statements, (gpointer)query->sql, statement);
    }
    for (guint i = 0; i < G_N_ELEMENTS(query->parameters); i++)
        bind(statement, (int)i + 1, &query->parameters[i]);
    return statement;
}

gboolean database_each(Database *database, const SqlQuery *query, RowFunc read, gpointer data,
                       GError **error)
{
    sqlite3_stmt *statement = prepare(database, query, error);
    if (!statement)
        return FALSE;
    int status = sqlite3_step(statement);
    while (status == SQLITE_ROW && (!read || read(statement, data, error)))
        status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        database_fail(database, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return status == SQLITE_DONE;
}

gboolean database_run(Database *database, const SqlQuery *query, GError **error)
{
    return database_each(database, query, NULL, NULL, error);
}

static gboolean read_int(sqlite3_stmt *row, gpointer out_integer, G_GNUC_UNUSED GError **error)
{
    *(gint64 *)out_integer = sqlite3_column_int64(row, 0);
    return TRUE;
}

gboolean database_get_int(Database *database, const SqlQuery *query, gint64 *out_integer,
                          GError **error)
{
    return database_each(database, query, read_int, out_integer, error);
}

static gboolean transact(Database *database, const char *begin, TransactionFunc body, gpointer data,
                         GError **error)
{
    if (execute(database, begin, error) && body(database, data, error) &&
        execute(database, "COMMIT", error))
        return TRUE;
    execute(database, "ROLLBACK", NULL);
    return FALSE;
}

gboolean database_read(Database *database, TransactionFunc body, gpointer data, GError **error)
{
    return transact(database, "BEGIN", body, data, error);
}

gboolean database_write(Database *database, TransactionFunc body, gpointer data, GError **error)
{
    return transact(database, "BEGIN IMMEDIATE", body, data, error);
}

const char *row_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}
