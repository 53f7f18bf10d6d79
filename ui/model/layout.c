#include "ui/model/layout.h"

enum {
    LEAST_WIDTH = 30,
    LEAST_HEIGHT = 7,
    TWO_LISTS_WIDTH = 72,
    ASIDE_WIDTH = 150,
    READING_WIDTH = 98, /* A link of a cause chain fits on one line. */
    STACKED_HEIGHT = 13,
    LEAST_LIST_HEIGHT = 7,
    DIALOG_MARGIN = 3, /* Its border and padding. */
};

static Rect cut_top(Rect *rect, int rows)
{
    Rect top = {rect->x, rect->y, rect->width, CLAMP(rows, 0, rect->height)};
    rect->y += top.height;
    rect->height -= top.height;
    return top;
}

static Rect cut_left(Rect *rect, int columns)
{
    Rect left = {rect->x, rect->y, columns, rect->height};
    rect->x += columns;
    rect->width -= columns;
    return left;
}

static void place_panes(Layout *layout, const Panes *panes, const LayoutNeeds *needs)
{
    Rect rest = layout->body;
    if (panes->zoomed || rest.height < STACKED_HEIGHT) {
        layout->panes[panes->focus] = rest;
        return;
    }
    Rect lists = cut_top(&rest, MIN(MAX(needs->rows + 2, LEAST_LIST_HEIGHT),
                                    rest.height * (needs->running ? 7 : 5) / 10));
    if (!needs->steps && panes->list == PANE_GRAPH) {
        layout->panes[PANE_GRAPH] = lists;
    } else if (lists.width < TWO_LISTS_WIDTH) {
        layout->panes[panes->list] = lists;
    } else {
        layout->panes[PANE_GRAPH] = cut_left(&lists, lists.width / 2);
        layout->panes[PANE_STEPS] = lists;
    }
    gboolean aside = needs->aside && rest.width >= ASIDE_WIDTH;
    layout->panes[PANE_DETAIL] =
        cut_left(&rest, aside ? MAX(rest.width / 2, READING_WIDTH) : rest.width);
    if (aside)
        layout->aside = rest;
}

Layout layout_new(int width, int height, const Panes *panes, const LayoutNeeds *needs)
{
    Layout layout = {.tiny = width < LEAST_WIDTH || height < LEAST_HEIGHT};
    Rect rest = {0, 0, width, height};
    layout.header = cut_top(&rest, 1);
    layout.alerts = cut_top(&rest, MIN(needs->alerts, CLAMP((height - 6) / 12, height >= 12, 4)));
    layout.body = cut_top(&rest, rest.height - 1);
    layout.footer = rest;
    if (!layout.tiny)
        place_panes(&layout, panes, needs);
    return layout;
}

/* A dialog that would leave only a sliver of the panes takes the whole width. */
int layout_dialog_text_width(const Layout *layout, int wanted)
{
    int room = MAX(layout->body.width - 2 * DIALOG_MARGIN, 0);
    return room < wanted + 8 ? room : wanted;
}

void layout_place_dialog(Layout *layout, int columns, int text_rows, int item_rows)
{
    Rect room = layout->body;
    room.y = layout->alerts.y;
    room.height += layout->alerts.height;
    int gap = text_rows && item_rows;
    int rows = text_rows + gap + item_rows;
    int border = rows + 4 <= room.height ? 2 : 1;
    int width = columns + 2 * DIALOG_MARGIN;
    int height = MIN(rows + 2 * border, room.height);
    layout->dialog =
        (Rect){(room.width - width) / 2, room.y + (room.height - height) / 3, width, height};

    Rect inside = rect_inset(layout->dialog, DIALOG_MARGIN, border);
    int for_items = MIN(item_rows, MAX(inside.height - text_rows - gap, (inside.height + 1) / 2));
    layout->dialog_text = cut_top(&inside, inside.height - for_items - gap);
    cut_top(&inside, inside.height - for_items);
    layout->dialog_items = inside;
}

Rect pane_content(Rect pane)
{
    return rect_inset(pane, 2, 1);
}
