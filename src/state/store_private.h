/* What the two kinds of store, local/ and shared/, have in common. */
#pragma once

#include "state/history.h"

/* The kinds of record, beside those of operations. */
#define KIND_RESOURCE "resource"
#define KIND_DEPLOYMENT "deployment"
#define DEPLOYMENT_KEY 0

#define EMPTY_REVISION "empty"

typedef struct {
    gint64 key;
    const char *kind;
    gint64 subject; /* The key of the resource that it is about; 0 if there is none yet. */
    Value *body;    /* NULL removes the record. */
} RecordChange;

typedef struct {
    gint64 number; /* 0 between runs. */
    char *command, *decisions;
    gint64 started, ended;
    const char *result; /* Interned; NULL until it has ended. */
    gboolean stored;    /* The backend has it as it is now. */
} OpenRun;

/* A request for a state, and the snapshot that receives it. Strings are interned. */
typedef struct {
    Store *store;
    const char *project, *stack;
    gint64 number; /* The run after which it held; 0 for now. */
    Snapshot *snapshot;
} Reading;

/* Where store.h or history.h has a function for the same job, the contract is the same. */
typedef struct {
    void (*finalize)(Store *store);

    /* While the store is not locked, these two also bring its salt up to date. */
    char *(*revision)(Store *store, GError **error);
    gboolean (*read)(const Reading *reading, GError **error);
    gboolean (*list_stacks)(Store *store, gboolean names_only, GPtrArray *stacks, GError **error);
    /* A run that has not ended has no result. */
    GPtrArray *(*runs)(Store *store, gint64 first, gint64 last, GError **error);
    GPtrArray *(*steps)(Store *store, gint64 number, GError **error);
    /* StepRecord, with interned strings, newest first; NULL after a failure. */
    GPtrArray *(*recent_steps)(Store *store);

    /* Also sets the store's salt and last key. */
    gboolean (*lock)(Store *store, GError **error);
    char *(*lock_holder)(Store *store);
    gboolean (*break_lock)(Store *store, GError **error);

    /* The rest are called only while the store is locked. */
    void (*unlock)(Store *store);
    /* Makes the open run durable, with the changes and steps that have gathered. */
    gboolean (*write)(Store *store, GError **error);
    /* Follows a run's last write. The state is safe by then, so a failure is only a notice. */
    void (*end_run)(Store *store);
    gboolean (*change_passphrase)(Store *store, const Cipher *cipher, GError **error);
    gboolean (*remove)(Store *store, GError **error);
} StoreClass;

typedef struct Local Local;
typedef struct Shared Shared;

struct Store {
    const StoreClass *class;
    union {
        Local *local;
        Shared *shared;
    };
    char *directory;                        /* The project's; NULL in memory. */
    const char *project, *stack, *location; /* Interned. */
    char *user;                             /* "ada@build" */
    Cipher cipher;            /* With the stored salt, or one that the next flush stores. */
    const char *offered_salt; /* Interned. */
    char *notice;
    GHashTable *expectations; /* See history.c. */

    gboolean locked;
    gint64 last_key, last_run;
    OpenRun run;

    /* What waits for the next flush. */
    GArray *changes; /* RecordChange. */
    GArray *steps;   /* StepRecord, with interned strings. */
    GError *failure;
};

/* Each gives a new store its class and location. */
gboolean local_attach(Store *store, GError **error);
gboolean shared_attach(Store *store, const Backend *backend, GError **error);

/* Says where the failure in `error` happened. Returns FALSE. */
gboolean store_blame(const Store *store, const char *verb, GError **error);
void store_notify(Store *store, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean store_check_locked(const Store *store, GError **error);

/* Forgets the open run, and all that waits for a flush. */
void store_drop_writes(Store *store);

Snapshot *store_read(Store *store, const char *project, const char *stack, gint64 number,
                     GError **error);
gboolean reading_add(const Reading *reading, const RecordChange *record, GError **error);
