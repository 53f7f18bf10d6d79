#include "ui/view/parts.h"

#include "plan/trace.h"
#include "report/explain.h"
#include "resource/urn.h"
#include "ui/pages/pages.h"

enum {
    TAG_WIDTH = 8,
    LEAST_TYPE_WIDTH = 8,
    GROUP_INDENT = 5
};

/* In a run, colour is kept for status. */
static Trace trace_of(const App *app, const PlanResource *resource)
{
    return app->rollout ? TRACE_NONE : app->browser->traces[resource->index];
}

static const char *dot_of(const App *app, const PlanResource *resource, Role *out_role)
{
    const char *status = resource_status_glyph(app, resource, out_role);
    Trace trace = trace_of(app, resource);
    if (status)
        return status;
    *out_role = ROLE_CAUSE;
    if (trace_is_root(resource))
        return "◆";
    if (trace == TRACE_CAUSE)
        return "◉";
    *out_role = trace == TRACE_BLAST ? ROLE_BLAST : ROLE_EDGE;
    if (trace == TRACE_BLAST)
        return "◎";
    return resource->action == ACTION_SAME ? "○" : "●";
}

static const char *paint_dot(guint node, Role *out_role, gpointer data)
{
    const App *app = data;
    return dot_of(app, app->browser->outline->nodes->pdata[node], out_role);
}

static Role traced_role(const App *app, const PlanResource *resource, Role otherwise)
{
    Trace trace = trace_of(app, resource);
    if (trace == TRACE_CAUSE)
        return ROLE_CAUSE;
    return trace == TRACE_BLAST ? ROLE_BLAST : otherwise;
}

static Role paint_lane(guint node, gpointer data)
{
    const App *app = data;
    const PlanResource *resource = app->browser->outline->nodes->pdata[node];
    gboolean selected = resource == app->browser->resource && !app->rollout;
    return traced_role(app, resource, selected ? ROLE_BLAST : ROLE_EDGE);
}

/* The one word that matters most about it. */
static const char *tag_of(const PlanResource *resource, Role *out_role)
{
    *out_role = ROLE_DANGER;
    if (resource->interrupted)
        return "open";
    if (resource->blocked)
        return "blocked";
    if (resource->hazards & 1U << HAZARD_DATA_LOSS)
        return "data";
    *out_role = ROLE_CAUSE;
    if (trace_is_root(resource))
        return "root";
    *out_role = ROLE_WARNING;
    if (resource->rename_to)
        return "rename?";
    if (resource_goes_down(resource))
        return "down";
    const Route *route = trace_route(resource);
    if (route && route->first->kind == CAUSE_DRIFT)
        return "drift";
    *out_role = ROLE_MUTED;
    if (resource->excluded)
        return "left out";
    if (resource->superseded)
        return "old";
    if (resource->renamed_from)
        return "renamed";
    if (resource->patch_target)
        return "phase 2";
    return resource->action == ACTION_REPLACE && !resource->certain ? "maybe" : "";
}

static const char *tag_in_run(const Rollout *rollout, const PlanResource *resource, Role *out_role)
{
    gboolean failed =
        rollout_status(rollout, rollout_current_step(rollout, resource)) == STEP_FAILED;
    *out_role = failed ? ROLE_DANGER : ROLE_WARNING;
    if (failed)
        return "failed";
    return progress_has_down(rollout->progress, resource) ? "down" : "";
}

static void draw_position(const App *app, Pen *pen, const Row *row, int index)
{
    const Lanes *lanes = app->browser->outline->lanes;
    if (!lanes) {
        Role role = ROLE_TEXT;
        const char *dot = dot_of(app, row->resource, &role);
        int depth = row->route ? MIN((int)row->route->distance, GROUP_INDENT - 1) : 0;
        pen->x += depth;
        pen_write(pen, role, dot);
        pen->x += GROUP_INDENT - 1 - depth;
        return;
    }
    g_autoptr(Styled) text = styled_new();
    styled_line(text, 0);
    lanes_render_row(lanes, (guint)index, &(LanePaint){paint_dot, paint_lane, (gpointer)app}, text);
    Pen names = pen_split(pen, pen_room(pen) - MIN((int)lanes_width(lanes), pen_room(pen) / 2));
    pen_line(pen, text->pdata[0]);
    *pen = names;
}

static void draw_resource(const App *app, Pen *pen, const Row *row, int index)
{
    const Outline *outline = app->browser->outline;
    const PlanResource *resource = row->resource;
    draw_position(app, pen, row, index);
    pen_printf(pen, action_role(resource->action), " %s ", action_glyph(resource->action));

    Role role = ROLE_TEXT;
    const char *tag =
        app->rollout ? tag_in_run(app->rollout, resource, &role) : tag_of(resource, &role);
    int room = pen_room(pen) - (pen_room(pen) > 2 * TAG_WIDTH ? TAG_WIDTH : 0);
    int name_width = MIN(outline->name_width, room > 44 ? room * 2 / 3 : room);
    if (room < pen_room(pen))
        pen_end_with(pen, role, tag);
    draw_name(app, pen,
              traced_role(app, resource, resource->action == ACTION_SAME ? ROLE_MUTED : ROLE_TEXT),
              resource, name_width);
    pen->x += 2;
    pen->right--;
    if (row->count && row->destroyed)
        pen_printf(pen, ROLE_DANGER, "▸ %u, %u destroyed", row->count, row->destroyed);
    else if (row->count)
        pen_printf(pen, ROLE_ACCENT, "▸ %u folded", row->count);
    else if (room - name_width - 2 >= MIN(outline->type_width, LEAST_TYPE_WIDTH))
        pen_write(pen, ROLE_TYPE, type_short_name(resource->type));
}

static void draw_heading(Pen *pen, const Row *row)
{
    g_autofree char *count = g_strdup_printf(" %u", row->count);
    pen_end_with(pen, ROLE_MUTED, count);
    if (!row->route) {
        pen_write(pen, ROLE_STRONG, "Other changes");
        return;
    }
    g_autoptr(Styled) text = styled_new();
    explain_root(text, row->route);
    pen_line(pen, text->pdata[0]);
}

static void draw_row(const App *app, Canvas *canvas, Rect content, int index)
{
    const Browser *browser = app->browser;
    const Row *row = outline_row(browser->outline, index);
    Pen pen = pen_at(canvas, content, index - browser->graph.top);
    if (row->kind == ROW_HEADING) {
        draw_heading(&pen, row);
    } else if (row->kind == ROW_UNCHANGED) {
        pen_printf(&pen, ROLE_MUTED, "▸ %u unchanged", row->count);
    } else {
        Pen margin = {canvas, content.x - 1, pen.y, content.x};
        if (browser_is_marked(browser, row->resource))
            pen_write(&margin, ROLE_ACCENT, "▌");
        draw_resource(app, &pen, row, index);
    }
}

static void draw_notes(const Browser *browser, Pen *pen)
{
    guint marks = g_hash_table_size(browser->marks);
    if (marks)
        pen_printf(pen, ROLE_ACCENT, " %u marked ", marks);
    if (browser->query)
        pen_printf(pen, browser->match_count ? ROLE_ACCENT : ROLE_WARNING, " /%s: %u found ",
                   browser->query, browser->match_count);
}

static const char *why_empty(const App *app)
{
    if (app_is_planning(app))
        return "Resources appear here as they are read.";
    if (filter_is_on(app->browser->style.filter))
        return "Nothing passes the filter.";
    if (app->failure || plan_has_errors(app->browser->plan))
        return "No plan could be made.";
    return "No resources.";
}

void draw_graph(const App *app, Canvas *canvas, Rect rect)
{
    const Browser *browser = app->browser;
    Rect content = pane_content(rect);
    int count = (int)browser->outline->rows->len;
    Pen title = draw_pane(app, canvas, PANE_GRAPH, rect);
    pen_write(&title, title_ink(app, PANE_GRAPH),
              browser->style.by_cause ? " By root cause " : " Graph ");
    draw_notes(browser, &title);

    for (int row = browser->graph.top; row < MIN(count, browser->graph.top + content.height); row++)
        draw_row(app, canvas, content, row);
    Pen first = pen_at(canvas, content, 0);
    if (count)
        draw_selection(app, canvas, PANE_GRAPH, browser->graph.row - browser->graph.top);
    else
        pen_write(&first, ROLE_MUTED, why_empty(app));
    draw_scrollbar(canvas, rect, browser->graph.top, content.height, count);
}
