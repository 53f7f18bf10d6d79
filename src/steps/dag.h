/* A directed graph that is to end up with no cycle. Nothing here recurses. */
#pragma once

#include "plan/plan.h"

#define DAG_NONE G_MAXUINT

/* `to` waits for `from`. */
typedef struct {
    guint from, to;
    WaitReason reason;
    gconstpointer subject; /* What it stands for, by its reason. */
    gboolean dropped;
    guint next_out, next_in;
} Edge;

typedef struct {
    guint node_count;
    GArray *edges;
    guint *first_out, *first_in;
} Dag;

Dag *dag_new(guint node_count);
void dag_free(Dag *dag);

void dag_add(Dag *dag, guint from, guint to, WaitReason reason, gconstpointer subject);

static inline Edge *dag_edge(const Dag *dag, guint index)
{
    return index < dag->edges->len ? &g_array_index(dag->edges, Edge, index) : NULL;
}

/* The first edge out of a node or into it, and the next after `edge`. They pass over dropped ones,
 * and are good until an edge is added. */
const Edge *dag_out(const Dag *dag, guint node, const Edge *edge);
const Edge *dag_in(const Dag *dag, guint node, const Edge *edge);

/* For each node, the number of its strongly connected component. An edge lies on a cycle if both
 * its ends have the same number; otherwise it leads to a lower one. */
guint *dag_components(const Dag *dag);

/* The Edges from index `first` on that lie on a cycle, in their order. */
GPtrArray *dag_edges_on_cycles(const Dag *dag, guint first);

/* Of the edges from index `first` on, drops those that would close a cycle with the rest. */
void dag_admit(Dag *dag, guint first);

/* The Edges of a shortest cycle through `closing`, which may be dropped, starting with it. */
GPtrArray *dag_cycle(const Dag *dag, const Edge *closing);

/* For each node, whether there is a way from it to one of those that `marks` has set. */
void dag_mark_ancestors(const Dag *dag, gboolean *marks);
