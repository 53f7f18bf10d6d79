#include "report/plan_graph.h"

#include "base/each.h"
#include "base/text.h"
#include "report/explain.h"
#include "report/lanes.h"
#include "resource/urn.h"

enum {
    MAX_LANES = 12,
    ROWS_AT_ONCE = 256,
    WIDEST_NAME_COLUMN = 40,
};

typedef struct {
    GPtrArray *nodes; /* PlanResource. */
    GArray *edges;    /* DrawnEdge. */
} Graph;

static void graph_clear(Graph *graph)
{
    g_ptr_array_unref(graph->nodes);
    g_array_unref(graph->edges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static Graph graph_of(const Plan *plan)
{
    Graph graph = {g_ptr_array_new(), g_array_new(FALSE, FALSE, sizeof(DrawnEdge))};
    g_autofree guint *node_of = g_new0(guint, plan->resources->len + 1);
    FOR_EACH (PlanResource, resource, plan->resources) {
        node_of[resource->index] = graph.nodes->len;
        if (!resource->implicit)
            g_ptr_array_add(graph.nodes, resource);
    }
    FOR_EACH (const PlanResource, resource, graph.nodes) {
        FOR_EACH (const PlanResource, dependency, resource->dependencies) {
            DrawnEdge edge = {node_of[dependency->index], resource_index};
            if (!dependency->implicit)
                g_array_append_val(graph.edges, edge);
        }
    }
    return graph;
}

static const char *paint_dot(guint node, Role *out_role, gpointer data)
{
    const Graph *graph = data;
    const PlanResource *resource = graph->nodes->pdata[node];
    *out_role = action_role(resource->action);
    return "●";
}

static guint name_column_width(const Graph *graph)
{
    guint widest = 0;
    FOR_EACH (const PlanResource, resource, graph->nodes)
        widest = MAX(widest, text_width(resource->name));
    return MIN(widest, WIDEST_NAME_COLUMN);
}

void plan_graph_write(const Plan *plan, void (*write)(const Styled *piece))
{
    g_autoptr(Styled) out = styled_new();
    g_auto(Graph) graph = graph_of(plan);
    g_autoptr(Lanes) lanes = lanes_new(graph.nodes->len, graph.edges, MAX_LANES);
    guint type_column = lanes_width(lanes) + strlen(" + ") + name_column_width(&graph);
    for (guint row = 0; row < graph.nodes->len; row++) {
        const PlanResource *resource = graph.nodes->pdata[lanes_node_at(lanes, row)];
        Role role = action_role(resource->action);
        styled_line(out, 0);
        lanes_render_row(lanes, row, &(LanePaint){.dot = paint_dot, .data = &graph}, out);
        styled_addf(out, role, " %s ", action_glyph(resource->action));
        styled_add(out, ROLE_STRONG, resource->name);
        styled_pad(out, type_column);
        styled_addf(out, ROLE_TYPE, "  %s", type_short_name(resource->type));
        if (resource->action != ACTION_SAME)
            styled_addf(out, role, "  %s", action_name(resource->action));
        if (out->len == ROWS_AT_ONCE) {
            write(out);
            g_ptr_array_set_size(out, 0);
        }
    }
    styled_line(out, 0);
    styled_line(out, 0);
    explain_summary(out, plan);
    write(out);
}

static void append_label(GString *dot, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) label = g_string_new(printable);
    g_string_replace(label, "\\", "\\\\", 0);
    g_string_replace(label, "\"", "\\\"", 0);
    g_string_replace(label, "\n", "\\n", 0);
    g_string_append(dot, label->str);
}

char *plan_graph_dot(const Plan *plan)
{
    static const char *const colours[ACTION_COUNT] = {
        [ACTION_SAME] = "gray50",    [ACTION_CREATE] = "darkgreen", [ACTION_UPDATE] = "orange3",
        [ACTION_REPLACE] = "purple", [ACTION_DELETE] = "red3",      [ACTION_IMPORT] = "cyan4",
        [ACTION_READ] = "cyan4",     [ACTION_FORGET] = "cyan4",     [ACTION_UNDETERMINED] = "blue3",
    };
    g_auto(Graph) graph = graph_of(plan);
    GString *dot = g_string_new("digraph belay {\n  rankdir=LR;\n  node [shape=box];\n");
    FOR_EACH (const PlanResource, resource, graph.nodes) {
        g_autofree char *label = g_strjoin("\n", resource->name, type_short_name(resource->type),
                                           action_name(resource->action), NULL);
        g_string_append_printf(dot, "  n%u [label=\"", resource_index);
        append_label(dot, label);
        g_string_append_printf(dot, "\", color=%s];\n", colours[resource->action]);
    }
    for (guint i = 0; i < graph.edges->len; i++) {
        const DrawnEdge *edge = &g_array_index(graph.edges, DrawnEdge, i);
        g_string_append_printf(dot, "  n%u -> n%u;\n", edge->dependency, edge->dependent);
    }
    g_string_append(dot, "}\n");
    return g_string_free(dot, FALSE);
}
