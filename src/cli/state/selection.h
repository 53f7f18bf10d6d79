/* How the commands of `belay state` find the resources that they name. */
#pragma once

#include "cli/stored.h"

/* The stack, and the resources that a command line names. */
typedef struct {
    Workspace *workspace;
    Snapshot *snapshot;
    GHashTable *urns;       /* A set. */
    GHashTable *superseded; /* The URNs of which only the old objects are selected. */
} Selection;

void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

/* Loads the state, and selects what the first `count` words name, in it or in an open operation.
 * A glob passes over the root and providers. A word that names nothing, or is no glob and names
 * several, is an error that lists the candidates. */
gboolean selection_open(Selection *selection, const Arguments *arguments, guint count,
                        GError **error);
/* Leaves only the old objects of replaces selected. It is an error if there is none. */
gboolean selection_narrow_to_superseded(Selection *selection, GError **error);
gboolean selection_has(const Selection *selection, const Entry *entry);

/* "a, b and 3 more", for the names of an array of URNs. */
char *urns_describe(const GPtrArray *urns);
