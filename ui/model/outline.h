/* The rows of the Graph pane: which resources show, in what order, and what is folded. */
#pragma once

#include "report/lanes.h"
#include "ui/model/filter.h"

typedef enum {
    ROW_RESOURCE,
    ROW_HEADING,   /* A root cause, above the replaces that follow from it. */
    ROW_UNCHANGED, /* Stands for all that is folded for not changing. */
} RowKind;

typedef struct {
    RowKind kind;
    const PlanResource *resource;
    const Route *route; /* Of a heading; NULL for the one above all other changes. */
    guint count;        /* Of the resources under a heading, or folded into this row. */
    guint destroyed;    /* Those of the folded ones that are deleted or replaced. */
} Row;

typedef struct {
    Filter filter;
    gboolean by_cause;
    gboolean unchanged;   /* Show the resources that do not change. */
    GHashTable *folded;   /* URNs of components. */
    GHashTable *revealed; /* URNs that show however things are folded. */
    guint8 *matches;      /* By index, for a search: these show too. May be NULL. */
} OutlineStyle;

typedef struct {
    GArray *rows;     /* Row. */
    int *row_of;      /* By index: its row, or that of the component it is folded into, or -1. */
    Lanes *lanes;     /* NULL when grouped by cause. Its rows are the first of `rows`. */
    GPtrArray *nodes; /* The PlanResource of each node of `lanes`. */
    GArray *edges;    /* DrawnEdge, between those. */
    int name_width, type_width;
} Outline;

/* Takes the lanes of `earlier`, which may be NULL, if they fit: most decisions leave the graph as
 * it was, and laying it out is the slow part. */
Outline *outline_new(const Plan *plan, const OutlineStyle *style, Outline *earlier);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
/* NULL past either end. */
const Row *outline_row(const Outline *outline, int row);

/* The component that it is a part of, or NULL. */
const PlanResource *resource_component(const Plan *plan, const PlanResource *resource);
