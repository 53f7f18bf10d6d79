#include "report/lanes.h"

#include "report/glyphs.h"

enum {
    MOST_LANES = 32, /* The bits of LaneRow.joins. */
    TREE_DEPTH = 4,  /* Up to this column, a dot steps right of its dependencies, as in a tree. */
    SHORT_LANE = 12, /* Rows. */
    LONG_IDLE = 16,  /* Rows: about as far as the eye follows a lane that nothing joins. */
};

/* How sparingly columns are handed out. */
typedef struct {
    guint reserved;     /* This many columns hold only short lanes. */
    guint longest_idle; /* A lane ends rather than pass more rows than this unused. */
} Thrift;

#define NONE G_MAXUINT

typedef struct {
    guint column;   /* Of the dot. */
    guint lane_end; /* The last row that its lane should reach, or 0. */
    guint32 joins;  /* A bit for each column whose lane leads to the dot. */
    gboolean has_lane;
    guint undrawn; /* SIDE_UP and SIDE_DOWN, for edges that have no lane. */
} LaneRow;

struct Lanes {
    DrawnDag *dag;
    LaneRow *rows;
    guint max_lanes;
    guint *sources; /* For each row and column, the row whose lane comes in from above, or NONE. */
    guint columns;  /* In use. */
    gboolean overflows;
};

static guint *sources_at(const Lanes *lanes, guint row)
{
    return lanes->sources + (gsize)row * lanes->max_lanes;
}

static guint free_column(const guint *sources, guint from, guint limit)
{
    for (guint column = from; column < limit; column++) {
        if (sources[column] == NONE)
            return column;
    }
    return NONE;
}

static void mark_undrawn(Lanes *lanes, guint dependency_row, guint dependent_row)
{
    gboolean downwards = dependency_row < dependent_row;
    lanes->rows[dependency_row].undrawn |= downwards ? SIDE_DOWN : SIDE_UP;
    lanes->rows[dependent_row].undrawn |= downwards ? SIDE_UP : SIDE_DOWN;
    lanes->overflows = TRUE;
}

static void join_dependencies(Lanes *lanes, guint row)
{
    const Neighbours *dependencies = &lanes->dag->dependencies[lanes->dag->order[row]];
    for (guint i = 0; i < dependencies->count; i++) {
        guint source = lanes->dag->position[dependencies->nodes[i]];
        if (lanes->rows[source].has_lane && lanes->rows[source].lane_end >= row)
            lanes->rows[row].joins |= 1U << lanes->rows[source].column;
        else
            mark_undrawn(lanes, source, row);
    }
}

/* The last column never holds a lane, so every dot has a place. */
static void place_dot(Lanes *lanes, guint index, guint reserved)
{
    LaneRow *row = &lanes->rows[index];
    const guint *sources = sources_at(lanes, index);
    guint limit = lanes->max_lanes;
    if (row->lane_end > 0)
        limit -= row->lane_end - index > SHORT_LANE ? reserved + 1 : 1;

    guint rightwards = row->joins ? g_bit_storage(row->joins) : 0;
    row->column = free_column(sources, rightwards, MIN(limit, TREE_DEPTH));
    if (row->column == NONE)
        row->column = free_column(sources, 0, lanes->max_lanes);
    row->has_lane = row->lane_end > 0 && row->column < limit;
    lanes->columns = MAX(lanes->columns, row->column + 1);
}

static void pass_lanes_down(Lanes *lanes, guint row)
{
    const guint *above = sources_at(lanes, row);
    guint *below = sources_at(lanes, row + 1);
    for (guint column = 0; column < lanes->max_lanes; column++) {
        gboolean ends = above[column] != NONE && lanes->rows[above[column]].lane_end == row;
        below[column] = ends ? NONE : above[column];
    }
    if (lanes->rows[row].has_lane)
        below[lanes->rows[row].column] = row;
}

static void measure_lanes(Lanes *lanes, guint longest_idle)
{
    const DrawnDag *dag = lanes->dag;
    for (guint row = 0; row < dag->count; row++) {
        const Neighbours *dependencies = &dag->dependencies[dag->order[row]];
        lanes->rows[row] = (LaneRow){0};
        for (guint i = 0; i < dependencies->count; i++) {
            guint source = dag->position[dependencies->nodes[i]];
            if (row - MAX(source, lanes->rows[source].lane_end) <= longest_idle)
                lanes->rows[source].lane_end = row;
        }
    }
}

static void lay_out(Lanes *lanes, Thrift thrift)
{
    measure_lanes(lanes, thrift.longest_idle);
    lanes->columns = 0;
    for (guint column = 0; column < lanes->max_lanes; column++)
        lanes->sources[column] = NONE;
    for (guint row = 0; row < lanes->dag->count; row++) {
        join_dependencies(lanes, row);
        place_dot(lanes, row, thrift.reserved);
        pass_lanes_down(lanes, row);
    }
}

Lanes *lanes_new(guint node_count, const GArray *edges, guint max_lanes)
{
    Lanes *lanes = g_new0(Lanes, 1);
    DrawnDag *dag = lanes->dag = drawn_dag_new(node_count, edges);
    lanes->max_lanes = CLAMP(max_lanes, 1, MOST_LANES);
    lanes->rows = g_new0(LaneRow, node_count);
    lanes->sources = g_new(guint, ((gsize)node_count + 1) * lanes->max_lanes);

    lay_out(lanes, (Thrift){.longest_idle = G_MAXUINT});
    /* In a tangle, long lanes would take every column, and hide the near edges that say most. */
    if (lanes->overflows)
        lay_out(lanes, (Thrift){lanes->max_lanes / 4, LONG_IDLE});
    for (guint i = 0; i < dag->cut->len; i++) {
        DrawnEdge edge = g_array_index(dag->cut, DrawnEdge, i);
        mark_undrawn(lanes, dag->position[edge.dependency], dag->position[edge.dependent]);
    }
    return lanes;
}

void lanes_free(Lanes *lanes)
{
    if (!lanes)
        return;
    drawn_dag_free(lanes->dag);
    g_free(lanes->rows);
    g_free(lanes->sources);
    g_free(lanes);
}

guint lanes_node_at(const Lanes *lanes, guint row)
{
    return lanes->dag->order[row];
}

guint lanes_width(const Lanes *lanes)
{
    return lanes->columns == 0 ? 0 : 2 * lanes->columns - 1 + (lanes->overflows ? 2 : 0);
}

/* What one row shows in one column. */
typedef struct {
    guint sides;
    Role role;
    Role gap_role; /* Of the line to the next column, if `linked`. */
    gboolean linked;
} LaneCell;

static void draw_lanes(const Lanes *lanes, guint row, const LanePaint *paint, LaneCell *cells)
{
    const guint *sources = sources_at(lanes, row);
    for (guint column = 0; column < lanes->columns; column++) {
        guint source = sources[column];
        cells[column] = (LaneCell){.role = ROLE_EDGE, .gap_role = ROLE_EDGE};
        if (source == NONE)
            continue;
        cells[column].sides = lanes->rows[source].lane_end > row ? SIDES_VERTICAL : SIDE_UP;
        if (paint->lane)
            cells[column].role = paint->lane(lanes_node_at(lanes, source), paint->data);
    }
}

/* Runs from one end of the row to its dot, gathering the lanes that join. */
static void draw_link(const LaneRow *row, guint start, LaneCell *cells)
{
    gboolean rightwards = start < row->column;
    guint onward = rightwards ? SIDE_RIGHT : SIDE_LEFT;
    gboolean begun = FALSE;
    Role role = ROLE_EDGE;
    for (guint column = start; rightwards ? column < row->column : column > row->column;
         column += rightwards ? 1 : -1) {
        LaneCell *cell = &cells[column];
        if (row->joins & 1U << column) {
            cell->sides |= begun ? SIDES_HORIZONTAL : onward;
            role = cell->role == ROLE_EDGE ? role : cell->role;
            begun = TRUE;
        } else if (begun && cell->sides == 0) {
            cell->sides = SIDES_HORIZONTAL;
            cell->role = role;
        }
        LaneCell *gap = rightwards ? cell : cell - 1;
        gap->linked = begun;
        gap->gap_role = role;
    }
}

void lanes_render_row(const Lanes *lanes, guint row, const LanePaint *paint, Styled *out)
{
    static const char *const UNDRAWN[] = {"  ", " ↑", " ↓", " ↕"};
    const LaneRow *shape = &lanes->rows[row];
    LaneCell cells[MOST_LANES] = {0};
    draw_lanes(lanes, row, paint, cells);
    draw_link(shape, 0, cells);
    draw_link(shape, MOST_LANES - 1, cells);

    for (guint column = 0; column < lanes->columns; column++) {
        LaneCell *cell = &cells[column];
        const char *glyph = column == shape->column
                                ? paint->dot(lanes_node_at(lanes, row), &cell->role, paint->data)
                                : glyph_for_sides(cell->sides);
        styled_add(out, cell->role, glyph);
        if (column + 1 < lanes->columns)
            styled_add(out, cell->gap_role, cell->linked ? "─" : " ");
    }
    if (lanes->overflows)
        styled_add(out, ROLE_MUTED, UNDRAWN[shape->undrawn]);
}
