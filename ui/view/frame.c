#include "ui/view/parts.h"

static void draw_edge(Canvas *canvas, Rect rect, int row, Ink ink, const char *left,
                      const char *right)
{
    Pen pen = pen_at(canvas, rect, row);
    pen_repeat(&pen, ink, left, 1);
    if (row == 0 || row == rect.height - 1)
        pen_repeat(&pen, ink, "─", rect.width - 2);
    pen.x = MAX(pen.right - 1, pen.x);
    pen_repeat(&pen, ink, right, 1);
}

Pen draw_frame(Canvas *canvas, Rect rect, Ink ink)
{
    draw_edge(canvas, rect, 0, ink, "╭", "╮");
    for (int row = 1; row < rect.height - 1; row++)
        draw_edge(canvas, rect, row, ink, "│", "│");
    draw_edge(canvas, rect, rect.height - 1, ink, "╰", "╯");
    return pen_at(canvas, rect_inset(rect, 1, 0), 0);
}

Pen draw_pane(const App *app, Canvas *canvas, Pane pane, Rect rect)
{
    return draw_frame(canvas, rect, app->panes.focus == pane ? INK_FOCUS : INK_BORDER);
}

Ink title_ink(const App *app, Pane pane)
{
    return app->panes.focus == pane ? ROLE_STRONG : ROLE_TEXT;
}

static Pen frame_bottom(Canvas *canvas, Rect rect)
{
    return pen_at(canvas, rect_inset(rect, 1, 0), rect.height - 1);
}

void draw_scrollbar(Canvas *canvas, Rect rect, int top, int height, int count)
{
    Rect track = {rect.x + rect.width - 1, rect.y + 1, 1, rect.height - 2};
    if (count <= height || track.height <= 0)
        return;
    int length = MAX(track.height * height / count, 1);
    int start = (int)((gint64)top * (track.height - length) / (count - height));
    for (int row = start; row < start + length; row++) {
        Pen pen = pen_at(canvas, track, row);
        pen_write(&pen, ROLE_TEXT, canvas->ascii ? "#" : "┃");
    }
}

Pen draw_page(Canvas *canvas, Rect frame, Rect content, const Page *page)
{
    int length = page_length(page);
    int top = MAX(MIN(page->top, length - content.height), 0);
    for (int row = 0; row < content.height && top + row < length; row++) {
        Pen pen = pen_at(canvas, content, row);
        pen_line(&pen, page->lines->pdata[top + row]);
    }
    draw_scrollbar(canvas, frame, top, content.height, length);
    int below = length - top - content.height;
    Pen bottom = frame_bottom(canvas, frame);
    g_autofree char *note = g_strdup_printf(" ↓ %d more ", below);
    if (below > 0)
        pen_end_with(&bottom, ROLE_MUTED, note);
    return bottom;
}

void draw_selection(const App *app, Canvas *canvas, Pane pane, int row)
{
    Rect inside = rect_inset(app->layout.panes[pane], 1, 1);
    if (row < 0 || row >= inside.height)
        return;
    gboolean focused = app->panes.focus == pane;
    Pen pen = pen_at(canvas, inside, row);
    if (canvas_cell(canvas, pen.x, pen.y)->text[0] == ' ')
        pen_write(&pen, focused ? ROLE_TEXT : ROLE_ACCENT, "›");
    canvas_wash(canvas, (Rect){inside.x, inside.y + row, inside.width, 1},
                focused ? INK_SELECTION : INK_ECHO);
}

void draw_name(const App *app, Pen *pen, Ink ink, const PlanResource *resource, int columns)
{
    pen_column(pen, browser_matches(app->browser, resource) ? INK_MATCH : ink, resource->name,
               columns);
}

void pen_end_with(Pen *pen, Ink ink, const char *text)
{
    Pen end = pen_split(pen, (int)text_width(text));
    pen_write(&end, ink, text);
}

gboolean pen_end_with_line(Pen *pen, const Styled *text, int spare)
{
    const Line *line = text->pdata[text->len - 1];
    if (pen_room(pen) < (int)line_width(line) + spare)
        return FALSE;
    Pen end = pen_split(pen, (int)line_width(line));
    pen_line(&end, line);
    return TRUE;
}
