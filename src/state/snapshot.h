/* A stack's state at one moment. */
#pragma once

#include "resource/entry.h"

typedef enum {
    OPERATION_CREATING,
    OPERATION_UPDATING,
    OPERATION_DELETING,
    OPERATION_READING,
} OperationKind;

/* A change that was begun, and whose result is not known. */
typedef struct {
    gint64 key;
    OperationKind kind;
    Entry *entry; /* What was to be changed. That of a create has an id only if it was salvaged. */
} Operation;

typedef struct {
    GPtrArray *entries;    /* Entry, each after those that it needs. */
    GPtrArray *operations; /* Operation. */
    char *revision;        /* Differs after any change, and between stacks with any content. */
    Value *extra; /* The fields of an imported deployment that belay does not use; or NULL. */
} Snapshot;

Snapshot *snapshot_new(void);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Takes `entry`. */
void snapshot_take_operation(Snapshot *snapshot, gint64 key, OperationKind kind, Entry *entry);

/* Gives the entry of each operation the key of the entry that it is about; 0 for a create. */
void snapshot_find_subjects(Snapshot *snapshot);

/* Each URN of an entry or an operation, once. */
GPtrArray *snapshot_urns(const Snapshot *snapshot);
gboolean snapshot_has_secret(const Snapshot *snapshot);

/* Moves each entry after those that it needs, and otherwise keeps their order. References to
 * nothing are ignored, as is the one that closes a loop. */
void snapshot_sort(Snapshot *snapshot);

/* Pulumi's word: "creating" and so on. */
const char *operation_kind_name(OperationKind kind);
gboolean operation_kind_parse(const char *name, OperationKind *out_kind);
