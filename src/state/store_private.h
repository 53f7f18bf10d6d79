/* What the files of the SQLite store share. */
#pragma once

#include "state/database.h"
#include "state/lock.h"
#include "state/record.h"
#include "state/store.h"

/* The kinds of record, beside those of operations. */
#define KIND_RESOURCE "resource"
#define KIND_DEPLOYMENT "deployment"
#define DEPLOYMENT_KEY 0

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

typedef struct {
    gint64 number; /* 0 between runs. */
    char *command, *decisions;
    gint64 started, ended;
    const char *result; /* Interned; NULL until it has ended. */
    gboolean stored;    /* Its row is up to date. */
} OpenRun;

struct Store {
    char *directory; /* NULL in memory. */
    const char *stack;
    Database *database;
    Cipher cipher;            /* With the stored salt, or one that the next flush stores. */
    const char *offered_salt; /* Interned. */
    char *notice;
    GHashTable *expectations; /* See history.c. */

    /* While it is locked. */
    Lock *lock;
    char *token;
    gint64 last_key, last_run;
    OpenRun run;
    gboolean copy_is_stale;

    /* What waits for the next flush. */
    GArray *changes; /* RecordChange. */
    GArray *steps;   /* StepRecord, with interned strings. */
    GError *failure;
};

typedef struct {
    gint64 key;
    const char *kind;
    gint64 subject;
    GBytes *body; /* NULL removes the record. */
} RecordChange;

/* The database to read from now: another process may have created or restored it meanwhile. */
Database *store_database(Store *store, GError **error);

/* Says where the failure in `error` happened. Returns FALSE. */
gboolean store_blame(const Store *store, const char *verb, GError **error);

/* A write transaction that fails unless this store still has the stack's lock. */
gboolean store_transact(Store *store, TransactionFunc body, gpointer data, GError **error);

/* Forgets the open run, and all that waits for a flush. */
void store_drop_writes(Store *store);

/* The state itself is safe without the copy, so a failure is only a notice. */
void store_refresh_copy(Store *store);

/* The state of `stack` after the run `number`, or now if that is 0. */
Snapshot *store_read(Store *store, const char *stack, gint64 number, GError **error);
