/* Looking through a plan: the two lists, and the one selection that they share. */
#pragma once

#include "ui/model/outline.h"
#include "ui/model/scroll.h"
#include "ui/model/search.h"
#include "ui/model/timeline.h"

typedef struct {
    Plan *plan;    /* Never NULL; it may be partial. */
    Shift *shifts; /* How the last decision moved each step, or NULL. */

    OutlineStyle style;
    Outline *outline;
    Timeline *timeline;
    Cursor graph, steps;
    guint hidden_deletes; /* By the filter. */

    const PlanResource *resource; /* NULL if no resource is selected. */
    const PlanStep *step;         /* One of that resource's, or NULL. */
    guint8 *traces;               /* A Trace for each resource, from that one; or NULL. */
    gboolean steered;             /* The operator has chosen the selection. */

    GHashTable *marks; /* URNs. */
    char *query;       /* Or NULL. */
    guint match_count;
    SearchIndex *index; /* NULL until it is needed. */
} Browser;

Browser *browser_new(const Plan *plan);
void browser_free(Browser *browser);

/* Keeps the selection by URN. With `decided`, the steps that have moved are marked. */
void browser_show(Browser *browser, const Plan *plan, gboolean decided);
/* Call it after changing `style`. */
void browser_restyle(Browser *browser);

/* Unfolds whatever hides it, and lifts a filter that does. */
void browser_select(Browser *browser, const PlanResource *resource);
void browser_select_step(Browser *browser, const PlanStep *step);
/* Any distance is safe. */
void browser_move_in_graph(Browser *browser, int rows);
void browser_move_in_steps(Browser *browser, int rows);

/* Fills in `traces`, which any change of the selection drops. */
void browser_prepare_traces(Browser *browser);
/* Does a little of the slow part of a search, ahead of time. */
void browser_prepare_search(Browser *browser);
gboolean browser_search_is_prepared(const Browser *browser);
/* NULL ends the search, and keeps a selected match in view. */
void browser_search(Browser *browser, const char *query);
gboolean browser_matches(const Browser *browser, const PlanResource *resource);
/* Selects the next match, going round; `direction` 0 takes the best one, names before values. */
gboolean browser_find(Browser *browser, int direction);

gboolean browser_is_marked(const Browser *browser, const PlanResource *resource);
/* What a decision applies to: the marked resources, or else the selected one. */
GPtrArray *browser_scope(const Browser *browser);

/* Adds an interned string to a set, or takes it out. */
void set_toggle(GHashTable *set, const char *interned);
