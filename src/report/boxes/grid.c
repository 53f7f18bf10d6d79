#include "report/boxes/grid.h"

#include "report/glyphs.h"

typedef struct {
    const char *text; /* Begins here; "" in the other cells that it covers. */
    guint sides;
    Pen pen;
} Cell;

struct Grid {
    int width, height;
    Cell *cells;
    GStringChunk *texts;
};

Grid *grid_new(guint width, guint height)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){(int)width, (int)height, g_new0(Cell, (gsize)width * height),
                   g_string_chunk_new(width + 1)};
    return grid;
}

void grid_free(Grid *grid)
{
    if (!grid)
        return;
    g_free(grid->cells);
    g_string_chunk_free(grid->texts);
    g_free(grid);
}

static Cell *cell_at(const Grid *grid, int x, int y)
{
    gboolean inside = x >= 0 && x < grid->width && y >= 0 && y < grid->height;
    return inside ? &grid->cells[y * grid->width + x] : NULL;
}

/* At a crossing, the vertical line passes in front. */
static void touch(Cell *cell, Pen pen, guint sides)
{
    if (!cell)
        return;
    gboolean crossing = cell->sides && cell->pen.id != pen.id;
    if (crossing && !(sides & SIDES_VERTICAL))
        return;
    if (!crossing && cell->sides && pen.role == ROLE_EDGE)
        pen.role = cell->pen.role;
    cell->sides = crossing ? sides : cell->sides | sides;
    cell->pen = pen;
}

void grid_line(Grid *grid, Pen pen, int x, int y, int to_x, int to_y)
{
    for (int at = MIN(x, to_x); at < MAX(x, to_x); at++) {
        touch(cell_at(grid, at, y), pen, SIDE_RIGHT);
        touch(cell_at(grid, at + 1, y), pen, SIDE_LEFT);
    }
    for (int at = MIN(y, to_y); at < MAX(y, to_y); at++) {
        touch(cell_at(grid, x, at), pen, SIDE_DOWN);
        touch(cell_at(grid, x, at + 1), pen, SIDE_UP);
    }
}

void grid_cap(Grid *grid, int x, int y, const char *glyph)
{
    Cell *cell = cell_at(grid, x, y);
    if (cell)
        cell->text = glyph;
}

int grid_text(Grid *grid, int x, int y, Role role, const char *text, guint room)
{
    if (!cell_at(grid, x, y) || room == 0)
        return x;
    g_autofree char *fitted = name_fit(text, MIN((int)room, grid->width - x));
    int width = (int)text_width(fitted);
    for (int i = 0; i < width; i++) {
        const char *part = i == 0 ? g_string_chunk_insert(grid->texts, fitted) : "";
        *cell_at(grid, x + i, y) = (Cell){.text = part, .pen.role = role};
    }
    return x + width;
}

static const char *cell_text(const Cell *cell)
{
    if (cell->text)
        return cell->text;
    return cell->pen.heavy ? heavy_glyph_for_sides(cell->sides) : glyph_for_sides(cell->sides);
}

static void render_row(const Cell *cells, int width, Styled *out)
{
    while (width > 0 && !cells[width - 1].text && !cells[width - 1].sides)
        width--;
    if (width == 0)
        return;
    styled_line(out, 0);
    g_autoptr(GString) run = g_string_new(NULL);
    for (int x = 0; x < width; x++) {
        g_string_append(run, cell_text(&cells[x]));
        if (x + 1 < width && cells[x + 1].pen.role == cells[x].pen.role)
            continue;
        styled_add(out, cells[x].pen.role, run->str);
        g_string_truncate(run, 0);
    }
}

void grid_render(const Grid *grid, Styled *out)
{
    for (int y = 0; y < grid->height; y++)
        render_row(cell_at(grid, 0, y), grid->width, out);
}
