/* A grid of cells that views draw on. Drawing is always clipped, and does no I/O. */
#pragma once

#include "ui/term/ink.h"

/* A character and its combining marks; further marks are dropped. */
#define CELL_CHARACTERS 3

typedef struct {
    int x, y, width, height;
} Rect;

typedef struct {
    gunichar text[CELL_CHARACTERS]; /* Padded with 0. All 0 in the right half of a wide one. */
    guint8 ink;
    guint8 wash; /* Laid over `ink`, as the selection is; ROLE_TEXT for none. */
} Cell;

typedef struct {
    int width, height;
    gboolean ascii; /* Glyphs become their stand-ins, and other characters a question mark. */
    Cell cells[];
} Canvas;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, g_free)

gboolean rect_contains(Rect rect, int x, int y);
Rect rect_inset(Rect rect, int columns, int rows);

Canvas *canvas_new(int width, int height, gboolean ascii);
const Cell *canvas_cell(const Canvas *canvas, int x, int y);
void canvas_clear(Canvas *canvas, Rect rect);
void canvas_wash(Canvas *canvas, Rect rect, Ink wash);
/* Makes everything drawn so far recede, behind a dialog. */
void canvas_fade(Canvas *canvas, Rect rect);

/* Writes along one row, from `x` up to `right`. */
typedef struct {
    Canvas *canvas;
    int x, y, right;
} Pen;

/* A pen for one row of `rect`; it writes nothing if there is no such row. */
Pen pen_at(Canvas *canvas, Rect rect, int row);
int pen_room(const Pen *pen);
/* Takes the last `columns` away from `pen`, and returns a pen for them. */
Pen pen_split(Pen *pen, int columns);

/* Any text is safe. What does not fit ends in an ellipsis. */
void pen_write(Pen *pen, Ink ink, const char *text);
void pen_printf(Pen *pen, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);
void pen_repeat(Pen *pen, Ink ink, const char *glyph, int count);
void pen_line(Pen *pen, const Line *line);
/* Advances by `columns` exactly, shortening a name as name_fit() does. */
void pen_column(Pen *pen, Ink ink, const char *name, int columns);
