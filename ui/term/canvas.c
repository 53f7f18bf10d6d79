#include "ui/term/canvas.h"

#include "base/text.h"
#include "report/glyphs.h"

#define ELLIPSIS 0x2026

static const Cell BLANK = {.text = {' '}};

gboolean rect_contains(Rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

Rect rect_inset(Rect rect, int columns, int rows)
{
    return (Rect){rect.x + columns, rect.y + rows, MAX(rect.width - 2 * columns, 0),
                  MAX(rect.height - 2 * rows, 0)};
}

Canvas *canvas_new(int width, int height, gboolean ascii)
{
    gsize count = (gsize)width * (gsize)height;
    Canvas *canvas = g_malloc(sizeof *canvas + count * sizeof(Cell));
    *canvas = (Canvas){width, height, ascii};
    for (gsize i = 0; i < count; i++)
        canvas->cells[i] = BLANK;
    return canvas;
}

const Cell *canvas_cell(const Canvas *canvas, int x, int y)
{
    return &canvas->cells[y * canvas->width + x];
}

static Cell *cell_at(Canvas *canvas, int x, int y)
{
    if (!rect_contains((Rect){0, 0, canvas->width, canvas->height}, x, y))
        return NULL;
    return &canvas->cells[y * canvas->width + x];
}

/* Half of a wide character cannot be shown, so its other half goes too. */
static void vacate(Canvas *canvas, int x, int y)
{
    Cell *cell = cell_at(canvas, x, y);
    if (!cell)
        return;
    Cell *next = cell_at(canvas, x + 1, y);
    if (!cell->text[0])
        cell[-1] = BLANK;
    if (next && !next->text[0])
        *next = BLANK;
    *cell = BLANK;
}

void canvas_clear(Canvas *canvas, Rect rect)
{
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            vacate(canvas, x, y);
}

static void repaint(Canvas *canvas, Rect rect, Ink wash, gboolean fade)
{
    for (int i = 0; i < rect.width * rect.height; i++) {
        Cell *cell = cell_at(canvas, rect.x + i % rect.width, rect.y + i / rect.width);
        if (!cell)
            continue;
        cell->wash = (guint8)wash;
        if (fade)
            cell->ink = INK_BORDER;
    }
}

void canvas_wash(Canvas *canvas, Rect rect, Ink wash)
{
    repaint(canvas, rect, wash, FALSE);
}

void canvas_fade(Canvas *canvas, Rect rect)
{
    repaint(canvas, rect, ROLE_TEXT, TRUE);
}

Pen pen_at(Canvas *canvas, Rect rect, int row)
{
    gboolean visible = row >= 0 && row < rect.height && cell_at(canvas, rect.x, rect.y + row);
    int right = visible ? MIN(rect.x + rect.width, canvas->width) : rect.x;
    return (Pen){canvas, rect.x, rect.y + row, right};
}

int pen_room(const Pen *pen)
{
    return MAX(pen->right - pen->x, 0);
}

Pen pen_split(Pen *pen, int columns)
{
    Pen end = *pen;
    pen->right -= CLAMP(columns, 0, pen_room(pen));
    end.x = pen->right;
    return end;
}

static void combine(Pen *pen, gunichar mark)
{
    Cell *base = cell_at(pen->canvas, pen->x - 1, pen->y);
    if (!base || pen->canvas->ascii)
        return;
    if (!base->text[0])
        base--;
    for (int i = 1; i < CELL_CHARACTERS; i++) {
        if (!base->text[i]) {
            base->text[i] = mark;
            return;
        }
    }
}

static void put(Pen *pen, Ink ink, gunichar character, int width)
{
    gboolean stand_in = pen->canvas->ascii && character >= 0x80;
    if (stand_in)
        character = glyph_to_ascii(character) ? (gunichar)glyph_to_ascii(character) : '?';
    for (int i = 0; i < width; i++)
        vacate(pen->canvas, pen->x + i, pen->y);
    for (int i = 0; i < width; i++) {
        Cell *cell = cell_at(pen->canvas, pen->x++, pen->y);
        *cell = (Cell){.text = {i == 0 || stand_in ? character : 0}, .ink = (guint8)ink};
    }
}

/* Leaves the pen with no room, so that nothing follows the ellipsis. */
static void cut_short(Pen *pen, Ink ink, gboolean wrote)
{
    if (pen_room(pen) == 0 && wrote)
        pen->x--;
    if (pen_room(pen) > 0)
        put(pen, ink, ELLIPSIS, 1);
    pen->right = pen->x;
}

static void write_printable(Pen *pen, Ink ink, const char *text)
{
    int start = pen->x;
    for (const char *at = text; *at && pen->right > start; at = g_utf8_next_char(at)) {
        gunichar character = *at == '\n' ? ' ' : g_utf8_get_char(at);
        int width = (int)char_width(character);
        if (width > pen_room(pen)) {
            cut_short(pen, ink, pen->x > start && at[strspn(at, " ")]);
            return;
        }
        if (width > 0)
            put(pen, ink, character, width);
        else if (pen->x > start)
            combine(pen, character);
    }
}

void pen_write(Pen *pen, Ink ink, const char *text)
{
    g_autofree char *printable = text_printable(text);
    write_printable(pen, ink, printable);
}

void pen_printf(Pen *pen, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pen_write(pen, ink, text);
}

void pen_repeat(Pen *pen, Ink ink, const char *glyph, int count)
{
    for (int i = MIN(count, pen_room(pen)); i > 0; i--)
        put(pen, ink, g_utf8_get_char(glyph), 1);
}

void pen_line(Pen *pen, const Line *line)
{
    for (guint i = 0; i < line->spans->len; i++) {
        const Span *span = &g_array_index(line->spans, Span, i);
        write_printable(pen, span->role, span->text);
    }
}

void pen_column(Pen *pen, Ink ink, const char *name, int columns)
{
    columns = CLAMP(columns, 0, pen_room(pen));
    int end = pen->x + columns;
    g_autofree char *fitted = name_fit(name, columns);
    write_printable(pen, ink, fitted);
    pen->x = end;
}
