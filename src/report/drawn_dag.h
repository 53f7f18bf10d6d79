/* A graph made fit to draw: ordered, with no cycles, repeated edges or implied edges.
 * Takes about linear time, and does not recurse. */
#pragma once

#include <glib.h>

typedef struct {
    guint dependency, dependent; /* Node numbers. */
} DrawnEdge;

typedef struct {
    guint *nodes;
    guint count;
} Neighbours;

typedef struct {
    guint count;
    guint *order;             /* Depth-first, dependencies first, lower numbers first. */
    guint *position;          /* Each node's index in `order`. */
    Neighbours *dependencies; /* Of each node, lowest first. On a huge graph, some are implied. */
    GArray *cut;              /* DrawnEdge: left out to break cycles. */
    guint *storage;
} DrawnDag;

/* `edges` holds DrawnEdge, and may be NULL. */
DrawnDag *drawn_dag_new(guint count, const GArray *edges);
void drawn_dag_free(DrawnDag *dag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DrawnDag, drawn_dag_free)
