/* Positions in things that are longer than their pane. */
#pragma once

#include "report/styled.h"

typedef struct {
    int row;
    int top; /* The first row that is visible. */
} Cursor;

/* Scrolls as little as it takes to show the cursor's row with some context. */
void cursor_reveal(Cursor *cursor, int count, int height);

/* Wrapped text, kept from frame to frame. */
typedef struct {
    Styled *lines; /* NULL when it must be written again. */
    int width;
    int top;
} Page;

/* Drops the text, and keeps the position. */
void page_expire(Page *page);
gboolean page_is_current(const Page *page, int width);
void page_set(Page *page, const Styled *text, int width);
int page_length(const Page *page);
/* Any distance is safe. */
void page_scroll(Page *page, int rows, int height);
