/* All that plans and their run start from: the state and the program as they were read once, and
 * the providers' answers since, so that no question is asked twice. */
#pragma once

#include "base/loop.h"
#include "catalog/catalog.h"
#include "program/program.h"
#include "state/store.h"
#include "verdict/baseline/memory.h"
#include "verdict/baseline/mentions.h"

/* A stored resource, and what its provider last said of it. */
typedef struct Stored {
    const Entry *entry;
    guint place;         /* In the snapshot. */
    struct Stored *twin; /* The next with the same URN. */

    GMutex lock; /* For the rest. */
    const Provider *read_with;
    Object live;
    GError *error;
} Stored;

typedef struct {
    /* Borrowed. The store is for the engine's thread alone. */
    const char *project, *stack;
    Loop *loop;
    Store *store;
    Packages *packages;
    GCancellable *cancellable;
    gboolean refresh;
    gboolean target_dependents;
    gboolean shadow_preview;
    double timeout;
    const char *seed;
} Setup;

typedef struct {
    Setup setup;
    Snapshot *snapshot;
    Program *program; /* NULL for a command that does not run it. */
    Catalog *catalog;
    const char *root_urn;
    gboolean is_contended; /* Another belay had the lock, so the open operations are its own. */

    GPtrArray *stored;    /* Stored, in the snapshot's order. */
    Mentions *superseded; /* Those among them that are the old halves of replaces. */
    GHashTable *by_urn;   /* To the first Stored of its twins: the current one, if there is one. */
    Memory *memory;
} Baseline;

/* Takes the last three. */
Baseline *baseline_new(const Setup *setup, Snapshot *snapshot, Program *program, Catalog *catalog);
void baseline_free(Baseline *baseline);

/* The entry with this URN that is not superseded, or NULL. */
Stored *baseline_find(const Baseline *baseline, const char *urn);
/* The outputs of the stack, as stored; may be NULL. */
const Value *baseline_outputs(const Baseline *baseline);

/* The entry of the provider that made a stored resource, which may be superseded; or NULL. */
const Entry *baseline_provider_entry(const Baseline *baseline, const Entry *entry);
/* The provider of a stored resource, as the state has it configured. Blocks. */
Provider *baseline_stored_provider(Baseline *baseline, const Entry *entry, const Call *call,
                                   GError **error);
/* Opens the packages of the stored providers, but only those that are at hand: the program may
 * have moved on from them. Blocks. */
void baseline_open_packages(const Baseline *baseline);
