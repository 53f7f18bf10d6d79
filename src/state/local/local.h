/* The store in .belay/state.db, or in memory. StoreClass has the contracts of its functions. */
#pragma once

#include "state/local/database.h"
#include "state/local/lock.h"
#include "state/local/record.h"
#include "state/store_private.h"

struct Local {
    Database *database;

    /* While it is locked. */
    Lock *lock;
    char *token;
    gboolean copy_is_stale;
};

/* A row of the `stacks` table. */
typedef struct {
    gboolean exists;
    const char *salt; /* Interned. */
    char *revision;
    gint64 last_key;
} StackRow;

void stack_row_clear(StackRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StackRow, stack_row_clear)
gboolean stack_row_read(Database *database, const char *stack, StackRow *out_row, GError **error);

/* The database to read from now: another process may have created or restored it meanwhile. */
Database *local_database(Store *store, GError **error);

/* A write transaction that fails unless this store still has the stack's lock. */
gboolean local_transact(Store *store, TransactionFunc body, gpointer data, GError **error);

/* The state itself is safe without the copy, so a failure is only a notice. */
void local_refresh_copy(Store *store);

char *local_revision(Store *store, GError **error);
gboolean local_read(const Reading *reading, GError **error);
gboolean local_list_stacks(Store *store, gboolean names_only, GPtrArray *stacks, GError **error);
GPtrArray *local_runs(Store *store, gint64 first, gint64 last, GError **error);
GPtrArray *local_steps(Store *store, gint64 number, GError **error);
GPtrArray *local_recent_steps(Store *store);
gboolean local_write(Store *store, GError **error);
gboolean local_change_passphrase(Store *store, const Cipher *cipher, GError **error);
