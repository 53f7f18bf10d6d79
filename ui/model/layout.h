/* Where everything goes, worked out from the terminal's size on each frame. */
#pragma once

#include "ui/term/canvas.h"

typedef enum {
    PANE_GRAPH,
    PANE_STEPS,
    PANE_DETAIL,
    PANE_COUNT,
} Pane;

typedef struct {
    Pane focus;
    Pane list; /* The list that had the focus last. */
    gboolean zoomed;
} Panes;

/* What is not shown has no height. */
typedef struct {
    gboolean tiny; /* There is room for a summary only. */
    Rect header, alerts, body, footer;
    Rect panes[PANE_COUNT];
    Rect aside; /* On a wide terminal, a second page of details. */
    Rect dialog, dialog_text, dialog_items;
} Layout;

typedef struct {
    int rows; /* Of the longer list. */
    int alerts;
    gboolean aside;
    gboolean steps;
    gboolean running; /* The lists then matter more than the details. */
} LayoutNeeds;

Layout layout_new(int width, int height, const Panes *panes, const LayoutNeeds *needs);

/* As near to `wanted` as the screen allows. */
int layout_dialog_text_width(const Layout *layout, int wanted);
void layout_place_dialog(Layout *layout, int columns, int text_rows, int item_rows);

/* Inside the border and its padding. */
Rect pane_content(Rect pane);
