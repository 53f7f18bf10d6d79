/* A graph made fit to draw: ordered, with no cycles, repeated edges or implied edges.
 * Takes about linear time, and does not recurse. */
#pragma once

#include <glib.h>

typedef struct {
    guint dependency, dependent; /* Node numbers. */
} DagEdge;

typedef struct {
    guint *nodes;
    guint count;
} Neighbours;

typedef struct {
    guint count;
    guint *order;             /* Depth-first, dependencies first, lower numbers first. */
    guint *position;          /* Each node's index in `order`. */
    Neighbours *dependencies; /* Of each node, lowest first. On a huge graph, some are implied. */
    GArray *cut;              /* DagEdge: left out to break cycles. */
    guint *storage;
} Dag;

/* `edges` holds DagEdge, and may be NULL. */
Dag *drawn_dag_new(guint count, const GArray *edges);
void drawn_dag_free(Dag *dag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dag, drawn_dag_free)
