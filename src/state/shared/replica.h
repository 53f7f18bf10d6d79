/* One stack's state as its bucket has it: the checkpoint, with the journal replayed on top.
 *
 * A journal is numbered batches, each named after a hash of the checkpoint that it continues.
 * Writing a new checkpoint thus retires the whole journal at once. */
#pragma once

#include "state/bucket/bucket.h"
#include "state/shared/checkpoint.h"

typedef struct {
    Bucket *bucket;
    const char *project, *stack; /* Interned. */
    Checkpoint *state;

    char *key;       /* Of the checkpoint, which need not exist. */
    char *version;   /* Of that object, or BUCKET_ABSENT. */
    GBytes *content; /* NULL if it does not exist. */
    char *base;      /* What the keys of its batches begin with. */
    char *stamp;     /* Stands for the listings that it was read from; NULL after a write. */

    GPtrArray *batches; /* BucketItem: the journal's, the retired ones too. */
    guint last_batch;   /* The last number that was used or tried. */
    guint last_change;  /* The last batch that changed a record; 0 if none did. */
    guint salvaged;     /* Open operations that come from the journal of a lost checkpoint. */
    Value *run;         /* The journal's last run, or NULL; see runs.c. */
    Value *steps;       /* That run's. */
} Replica;

Replica *replica_read(Bucket *bucket, const char *project, const char *stack, GError **error);
/* Replaces `*replica` if the bucket has changed since it was read. */
gboolean replica_refresh(Replica **replica, GError **error);
void replica_free(Replica *replica);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replica, replica_free)

char *replica_revision(const Replica *replica);
/* Whether it holds anything that its checkpoint lacks. */
gboolean replica_is_ahead(const Replica *replica);

/* `batch` is {run, steps, salt, changes: [{key, kind, body}]}. */
gboolean replica_append(Replica *replica, const Value *batch, GError **error);

/* The state as the content of a checkpoint. */
GBytes *replica_format(Replica *replica, GError **error);
/* Copies the checkpoint, if there is one, over its backup. */
gboolean replica_back_up(const Replica *replica, GError **error);
/* Makes `content`, unless that is NULL, the checkpoint, and removes the journal. The replica must
 * be refreshed before it is used again. */
gboolean replica_settle(Replica *replica, GBytes *content, GError **error);
