/* The store in a bucket. StoreClass has the contracts of its functions.
 *
 * A flush appends a batch to the journal, and the end of a run folds the journal into the
 * checkpoint. Pulumi reads only the checkpoint, so the lock stays for as long as that is behind. */
#pragma once

#include "state/shared/claim.h"
#include "state/shared/replica.h"

struct Shared {
    Bucket *bucket;
    gboolean is_new; /* The bucket does not declare its layout yet. */
    Claim *claim;
    Replica *replica;

    /* While it is locked. */
    gboolean is_current;    /* The replica needs no refresh. */
    gboolean is_settled;    /* The journal is known to be empty. */
    gboolean append_failed; /* The run's last batch may or may not be in the journal. */
    gint64 checked;         /* When the lock was last seen, on the monotonic clock. */
    GError *ousted;         /* Why it must not write again: another process may be writing. */
    Value *unsent;          /* The changes of the run's failed flushes, to go with its next. */
};

/* The stack's state now. */
Replica *shared_replica(Store *store, GError **error);
/* Folds the journal into the checkpoint; with `rewrite`, even one that changes nothing. */
gboolean shared_fold(Store *store, gboolean rewrite, GError **error);

/* Both become part of a key. `stack` may be NULL. */
gboolean shared_check_names(const char *project, const char *stack, GError **error);
gboolean shared_check_secrets_provider(const Replica *replica, GError **error);

char *shared_revision(Store *store, GError **error);
gboolean shared_read(const Reading *reading, GError **error);
gboolean shared_list_stacks(Store *store, gboolean names_only, GPtrArray *stacks, GError **error);
gboolean shared_write(Store *store, GError **error);
gboolean shared_change_passphrase(Store *store, const Cipher *cipher, GError **error);

/* The open run, and the steps that have gathered, as the journal holds them. */
Value *shared_run_value(const Store *store);
Value *shared_steps_value(const Store *store);
/* Enters the journal's last run in the history, with `checkpoint` as the state after it. */
gboolean shared_archive_run(const Replica *replica, GBytes *checkpoint, GError **error);

/* When the last run began; 0 if there was none. */
gboolean shared_last_run(const Replica *replica, gint64 *out_started, GError **error);
GPtrArray *shared_runs(Store *store, gint64 first, gint64 last, GError **error);
GPtrArray *shared_steps(Store *store, gint64 number, GError **error);
GPtrArray *shared_recent_steps(Store *store);
gboolean shared_read_past(const Reading *reading, GError **error);
