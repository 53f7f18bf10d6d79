#include "ui/model/scroll.h"

void cursor_reveal(Cursor *cursor, int count, int height)
{
    int margin = MIN(2, (height - 1) / 2);
    cursor->top = MAX(MIN(cursor->top, cursor->row - margin), cursor->row + margin - height + 1);
    cursor->top = MAX(MIN(cursor->top, count - height), 0);
}

void page_expire(Page *page)
{
    g_clear_pointer(&page->lines, g_ptr_array_unref);
}

gboolean page_is_current(const Page *page, int width)
{
    return page->lines && page->width == width;
}

void page_set(Page *page, const Styled *text, int width)
{
    page_expire(page);
    page->lines = styled_wrap(text, (guint)MAX(width, 8));
    page->width = width;
}

int page_length(const Page *page)
{
    return page->lines ? (int)page->lines->len : 0;
}

void page_scroll(Page *page, int rows, int height)
{
    gint64 last = page->lines ? page_length(page) - height : G_MAXINT;
    page->top = (int)MAX(MIN((gint64)page->top + rows, last), 0);
}
