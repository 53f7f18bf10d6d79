/* A connection to a state database: its format check, queries, and errors in plain words. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct Database Database;

/* An existing database. A `frozen` one is read without locks, so nothing may write to it. */
Database *database_open(const char *path, gboolean frozen, GError **error);
/* An empty one, in memory. */
Database *database_new(GError **error);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

/* Whether it is a writable file that is still at its path. */
gboolean database_is_live(Database *database);

/* Writes all of it to `path`, for its owner only. The file appears whole or not at all. */
gboolean database_save_as(Database *database, const char *path, GError **error);

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 for NULL. */
    union {
        gint64 integer;
        double real;
        const char *text;
        GBytes *blob;
    };
} SqlParameter;

typedef struct {
    const char *sql; /* A literal: it is prepared once, and found again by its address. */
    SqlParameter parameters[8];
} SqlQuery;

/* clang-format off */
#define SQL_INT(value) {.type = SQLITE_INTEGER, .integer = (value)}
#define SQL_REAL(value) {.type = SQLITE_FLOAT, .real = (value)}
#define SQL_TEXT(value) {.type = SQLITE_TEXT, .text = (value)}
#define SQL_BLOB(value) {.type = SQLITE_BLOB, .blob = (value)}
#define QUERY(text, ...) (&(SqlQuery){.sql = (text), .parameters = {__VA_ARGS__}})
/* clang-format on */

typedef gboolean (*RowFunc)(sqlite3_stmt *row, gpointer data, GError **error);
typedef gboolean (*TransactionFunc)(Database *database, gpointer data, GError **error);

gboolean database_run(Database *database, const SqlQuery *query, GError **error);
gboolean database_each(Database *database, const SqlQuery *query, RowFunc read, gpointer data,
                       GError **error);
/* The first column of the last row. `*out_integer` stays as it is if there is no row. */
gboolean database_get_int(Database *database, const SqlQuery *query, gint64 *out_integer,
                          GError **error);

/* All that `body` reads is of one moment. */
gboolean database_read(Database *database, TransactionFunc body, gpointer data, GError **error);
/* All that `body` writes is durable, or none of it happened. */
gboolean database_write(Database *database, TransactionFunc body, gpointer data, GError **error);

const char *row_text(sqlite3_stmt *row, int column);
