/* Cells to draw lines and labels on, in any order. What falls outside is dropped. */
#pragma once

#include "report/styled.h"

typedef struct Grid Grid;

Grid *grid_new(guint width, guint height);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

typedef struct {
    guint id; /* Lines with the same id join where they meet. Others cross. */
    Role role;
    gboolean heavy;
} Stroke;

/* A horizontal or vertical line between the middles of two cells. */
void grid_line(Grid *grid, Stroke stroke, int x, int y, int to_x, int to_y);
/* Ends a line with `glyph`, a constant, in the line's role. */
void grid_cap(Grid *grid, int x, int y, const char *glyph);
/* Writes `text` over any lines, cut in the middle to fit `room`. Gives the column after it. */
int grid_text(Grid *grid, int x, int y, Role role, const char *text, guint room);

/* Adds the rows that have something on them. */
void grid_render(const Grid *grid, Styled *out);
