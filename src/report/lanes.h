/* A graph drawn with one node on each row, and a lane for each dependency still awaited.
 *
 *     ●         A dot's dependencies join it from the side; its own lane leaves downwards.
 *     ├─●
 *     ├─│─●     A line passes behind a lane that it does not join,
 *     ╰─┼─│─●   and meets one that it does.
 *
 * An edge that has no lane is marked beside both its rows: ↓ on the dependency, ↑ on the
 * dependent, and ↕ for both. */
#pragma once

#include "report/drawn_dag.h"
#include "report/styled.h"

typedef struct Lanes Lanes;

/* Lays out nodes 0 to `node_count` - 1 in about linear time. Rows go depth-first, dependencies
 * first, lower numbers first. Implied edges are hidden; past `max_lanes`, overflow is marked. */
Lanes *lanes_new(guint node_count, const GArray *edges, guint max_lanes);
void lanes_free(Lanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lanes, lanes_free)

guint lanes_node_at(const Lanes *lanes, guint row);
/* Columns that the widest row takes. */
guint lanes_width(const Lanes *lanes);

typedef struct {
    /* The glyph and role of a node's dot. */
    const char *(*dot)(guint node, Role *out_role, gpointer data);
    /* The role of the lane that leads out of a node. NULL gives ROLE_EDGE throughout. */
    Role (*lane)(guint node, gpointer data);
    gpointer data;
} LanePaint;

/* Adds one row, padded to lanes_width(), to the last line of `out`. Costs only that row. */
void lanes_render_row(const Lanes *lanes, guint row, const LanePaint *paint, Styled *out);
