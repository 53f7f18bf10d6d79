/* One stack's stored state: resources, journal, history and lock. For one thread at a time.
 *
 * Writes gather until store_flush(), which makes all of them durable or none, so that many steps
 * share one sync. A write costs the same however large the stack is. */
#pragma once

#include "state/snapshot.h"
#include "state/vault.h"

typedef struct Store Store;

/* A shared backend: see docs/backends.md. */
typedef struct {
    const char *url;
    const char *directory; /* Where a relative file:// path starts. */
} Backend;

typedef struct {
    const char *project_directory; /* NULL keeps the state in memory. */
    const char *project;
    const char *stack; /* With NULL, the store serves only stacks_list(). */
    const char *salt;  /* The stack config's, for a state that has none yet; may be NULL. */
    Vault *vault;
    const Backend *backend; /* NULL for the local state. */
} StoreOptions;

/* Creates nothing on disk before the stack is first locked. */
Store *store_open(const StoreOptions *options, GError **error);
/* Drops what was not flushed, and releases the lock. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Where the state is, for the confirmation: ".belay/state.db", or a backend's URL. */
const char *store_location(Store *store);
/* The salt that its secrets use or will use; NULL if there is none yet. */
const char *store_salt(Store *store);

/* Something that the operator must be told, such as that the state comes from its copy; or NULL.
 * Each notice is returned once. Ask after store_open(), store_end_run() and store_unlock(). */
char *store_notice(Store *store);

Snapshot *store_load(Store *store, GError **error);
/* The same for another stack, of this project if `project` is NULL; an error if there is none. */
Snapshot *store_load_stack(Store *store, const char *project, const char *stack, GError **error);
char *store_revision(Store *store, GError **error);

/* Writes need the lock. BELAY_ERROR_LOCKED names its holder. It dies with its process,
 * though only the same machine can tell that of a shared backend's lock. */
gboolean store_lock(Store *store, GError **error);
void store_unlock(Store *store);
/* Who else holds the lock, or NULL. */
char *store_lock_holder(Store *store);
/* Lets another process lock the stack. Once one has, the holder can no longer write. */
gboolean store_break_lock(Store *store, GError **error);

/* A write that fails makes the next flush fail. An entry with no key gets a new one. */
void store_put(Store *store, Entry *entry);
void store_remove(Store *store, const Entry *entry);
/* Returns the operation's key. */
gint64 store_open_operation(Store *store, OperationKind kind, const Entry *entry);
void store_close_operation(Store *store, gint64 key);
/* Puts `snapshot` in the place of `current`, as store_load() gave it. Its entries get new keys. */
void store_replace(Store *store, const Snapshot *current, Snapshot *snapshot);
/* A failure may lose the writes since the last good flush, but leaves the store usable. */
gboolean store_flush(Store *store, GError **error);

/* History. Every change of state belongs to a run. These are writes like those above. */
typedef struct {
    const char *op, *urn, *type, *status;
    gint64 started; /* On g_get_real_time's clock. */
    double seconds;
} StepRecord;

/* `decisions` is the flags that repeat them, or "". */
void store_begin_run(Store *store, const char *command, const char *decisions);
void store_record_step(Store *store, const StepRecord *step);
/* Flushes. Then it leaves a copy under XDG_STATE_HOME, or writes a shared backend's checkpoint. */
gboolean store_end_run(Store *store, const char *result, GError **error);

/* How long `op` took of late: on this resource, or else on its type. 0 if it never ran. */
double store_expected_seconds(Store *store, const char *op, const char *urn, const char *type);

/* Encrypts the state, its history and its copy anew, all or nothing. Needs the lock. From then on
 * the store uses `vault`, which must outlive it. */
gboolean store_change_passphrase(Store *store, Vault *vault, const char *salt, GError **error);

/* Removes the stack with its history, from the copy too. Needs the lock, and releases it. */
gboolean store_delete(Store *store, GError **error);
