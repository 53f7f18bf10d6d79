#include "report/boxes/grid.h"

#include "report/glyphs.h"

typedef struct {
    const char *text; /* Begins here; "" in the other cells that it covers. */
    guint sides;
    Stroke stroke;
} GridCell;

struct Grid {
    int width, height;
    GridCell *cells;
    GStringChunk *texts;
};

Grid *grid_new(guint width, guint height)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){(int)width, (int)height, g_new0(GridCell, (gsize)width * height),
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

static GridCell *cell_at(const Grid *grid, int x, int y)
{
    gboolean inside = x >= 0 && x < grid->width && y >= 0 && y < grid->height;
    return inside ? &grid->cells[y * grid->width + x] : NULL;
}

/* At a crossing, the vertical line passes in front. */
static void touch(GridCell *cell, Stroke stroke, guint sides)
{
    if (!cell)
        return;
    gboolean crossing = cell->sides && cell->stroke.id != stroke.id;
    if (crossing && !(sides & SIDES_VERTICAL))
        return;
    if (!crossing && cell->sides && stroke.role == ROLE_EDGE)
        stroke.role = cell->stroke.role;
    cell->sides = crossing ? sides : cell->sides | sides;
    cell->stroke = stroke;
}

void grid_line(Grid *grid, Stroke stroke, int x, int y, int to_x, int to_y)
{
    for (int at = MIN(x, to_x); at < MAX(x, to_x); at++) {
        touch(cell_at(grid, at, y), stroke, SIDE_RIGHT);
        touch(cell_at(grid, at + 1, y), stroke, SIDE_LEFT);
    }
    for (int at = MIN(y, to_y); at < MAX(y, to_y); at++) {
        touch(cell_at(grid, x, at), stroke, SIDE_DOWN);
        touch(cell_at(grid, x, at + 1), stroke, SIDE_UP);
    }
}

void grid_cap(Grid *grid, int x, int y, const char *glyph)
{
    GridCell *cell = cell_at(grid, x, y);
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
        *cell_at(grid, x + i, y) = (GridCell){.text = part, .stroke.role = role};
    }
    return x + width;
}

static const char *cell_text(const GridCell *cell)
{
    if (cell->text)
        return cell->text;
    return cell->stroke.heavy ? heavy_glyph_for_sides(cell->sides) : glyph_for_sides(cell->sides);
}

static void render_row(const GridCell *cells, int width, Styled *out)
{
    while (width > 0 && !cells[width - 1].text && !cells[width - 1].sides)
        width--;
    if (width == 0)
        return;
    styled_line(out, 0);
    g_autoptr(GString) run = g_string_new(NULL);
    for (int x = 0; x < width; x++) {
        g_string_append(run, cell_text(&cells[x]));
        if (x + 1 < width && cells[x + 1].stroke.role == cells[x].stroke.role)
            continue;
        styled_add(out, cells[x].stroke.role, run->str);
        g_string_truncate(run, 0);
    }
}

void grid_render(const Grid *grid, Styled *out)
{
    for (int y = 0; y < grid->height; y++)
        render_row(cell_at(grid, 0, y), grid->width, out);
}
