#include "ui/model/outline.h"

#include "base/each.h"
#include "plan/trace.h"
#include "resource/urn.h"

enum {
    MAX_LANES = 8
};

/* For each resource, by index: itself if it has a row, the component that it is folded into, or
 * NULL if it is hidden. */
typedef const PlanResource **Owners;

const PlanResource *resource_component(const Plan *plan, const PlanResource *resource)
{
    const PlanResource *parent = resource->parent ? plan_find(plan, resource->parent) : NULL;
    return parent && parent->component && !parent->implicit ? parent : NULL;
}

static gboolean is_sought(const OutlineStyle *style, const PlanResource *resource)
{
    return (style->matches && style->matches[resource->index]) ||
           g_hash_table_contains(style->revealed, resource->urn);
}

static gboolean is_wanted(const OutlineStyle *style, const PlanResource *resource)
{
    if (resource->implicit || !filter_passes(style->filter, resource))
        return FALSE;
    return resource->action != ACTION_SAME || resource->hazards || resource->excluded ||
           resource->interrupted || resource->renamed_from || resource->changes ||
           resource->causes || style->unchanged || filter_is_on(style->filter) ||
           is_sought(style, resource);
}

/* Each climb ends at a component that is placed already, so all of them together are linear. */
static void place(Owners owners, const Plan *plan, const OutlineStyle *style,
                  const PlanResource *resource)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    const PlanResource *above = resource;
    for (; above && !owners[above->index]; above = resource_component(plan, above)) {
        owners[above->index] = above;
        g_ptr_array_add(chain, (gpointer)above);
    }
    for (guint i = chain->len; i-- > 0; above = chain->pdata[i]) {
        const PlanResource *member = chain->pdata[i];
        const PlanResource *owner = above ? owners[above->index] : NULL;
        if (owner && g_hash_table_contains(style->folded, owner->urn) && !is_sought(style, member))
            owners[member->index] = owner;
    }
}

static Owners choose_owners(const Plan *plan, const OutlineStyle *style)
{
    Owners owners = g_new0(const PlanResource *, plan->resources->len + 1);
    gboolean flat = style->by_cause || filter_is_on(style->filter);
    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (!is_wanted(style, resource))
            continue;
        if (flat)
            owners[resource->index] = resource;
        else
            place(owners, plan, style, resource);
    }
    return owners;
}

static void add_row(Outline *outline, Row row)
{
    if (row.resource) {
        outline->row_of[row.resource->index] = (int)outline->rows->len;
        outline->name_width = MAX(outline->name_width, (int)text_width(row.resource->name));
    }
    g_array_append_val(outline->rows, row);
}

static void add_edge(GArray *edges, Owners owners, const guint *node_of, const PlanResource *from,
                     const PlanResource *to)
{
    if (from && owners[from->index] && owners[from->index] != to) {
        DrawnEdge edge = {node_of[owners[from->index]->index], node_of[to->index]};
        g_array_append_val(edges, edge);
    }
}

static gboolean has_same_graph(const Outline *a, const Outline *b)
{
    return a->nodes->len == b->nodes->len && a->edges->len == b->edges->len &&
           (!a->edges->len ||
            memcmp(a->edges->data, b->edges->data, a->edges->len * sizeof(DrawnEdge)) == 0);
}

/* Edges into a fold's members are left out: with them, two folds could each need the other. */
static void add_in_lanes(Outline *outline, const Plan *plan, Owners owners, Outline *earlier)
{
    g_autofree guint *node_of = g_new0(guint, plan->resources->len + 1);
    FOR_EACH (const PlanResource, resource, outline->nodes)
        node_of[resource->index] = resource_index;
    GArray *edges = outline->edges;
    FOR_EACH (const PlanResource, resource, outline->nodes) {
        add_edge(edges, owners, node_of, resource_component(plan, resource), resource);
        FOR_EACH (const PlanResource, dependency, resource->dependencies)
            add_edge(edges, owners, node_of, dependency, resource);
    }
    if (earlier && earlier->lanes && has_same_graph(outline, earlier))
        outline->lanes = g_steal_pointer(&earlier->lanes);
    else
        outline->lanes = lanes_new(outline->nodes->len, edges, MAX_LANES);
    for (guint row = 0; row < outline->nodes->len; row++)
        add_row(outline,
                (Row){.resource = outline->nodes->pdata[lanes_node_at(outline->lanes, row)]});
}

static gboolean is_in_cascade(const PlanResource *resource)
{
    const Route *route = trace_route(resource);
    return route && (resource->action == ACTION_REPLACE || route->root->action == ACTION_REPLACE);
}

static void add_group(Outline *outline, const GPtrArray *members, const Route *route)
{
    add_row(outline, (Row){ROW_HEADING, .route = route, .count = members->len});
    FOR_EACH (const PlanResource, member, members)
        add_row(outline, (Row){.resource = member, .route = route ? trace_route(member) : NULL});
}

static void add_by_cause(Outline *outline)
{
    g_autoptr(GPtrArray) cascading = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, outline->nodes)
        g_ptr_array_add(is_in_cascade(resource) ? cascading : rest, resource);

    g_autoptr(GPtrArray) groups = trace_groups(cascading);
    FOR_EACH (const GPtrArray, group, groups)
        add_group(outline, group, trace_route(group->pdata[0]));
    if (rest->len)
        add_group(outline, rest, NULL);
}

static void count_folded(Outline *outline, const Plan *plan, Owners owners, gboolean filtered)
{
    guint unchanged = 0;
    FOR_EACH (const PlanResource, resource, plan->resources) {
        const PlanResource *owner = owners[resource->index];
        outline->row_of[resource->index] = owner ? outline->row_of[owner->index] : -1;
        unchanged += !owner && !resource->implicit;
        if (owner && owner != resource) {
            Row *row = &g_array_index(outline->rows, Row, outline->row_of[owner->index]);
            row->count++;
            row->destroyed += action_destroys(resource->action);
        }
    }
    if (unchanged && !filtered)
        add_row(outline, (Row){ROW_UNCHANGED, .count = unchanged});
}

static int widest_type(const GPtrArray *resources)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint width = 0;
    FOR_EACH (const PlanResource, resource, resources)
        if (g_hash_table_add(seen, (gpointer)resource->type))
            width = MAX(width, text_width(type_short_name(resource->type)));
    return (int)width;
}

Outline *outline_new(const Plan *plan, const OutlineStyle *style, Outline *earlier)
{
    Outline *outline = g_new0(Outline, 1);
    outline->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    outline->row_of = g_new0(int, plan->resources->len + 1);
    outline->nodes = g_ptr_array_new();
    outline->edges = g_array_new(FALSE, FALSE, sizeof(DrawnEdge));

    g_autofree Owners owners = choose_owners(plan, style);
    FOR_EACH (PlanResource, resource, plan->resources)
        if (owners[resource->index] == resource)
            g_ptr_array_add(outline->nodes, resource);
    if (style->by_cause)
        add_by_cause(outline);
    else
        add_in_lanes(outline, plan, owners, earlier);
    count_folded(outline, plan, owners, filter_is_on(style->filter));
    outline->type_width = widest_type(outline->nodes);
    return outline;
}

void outline_free(Outline *outline)
{
    g_array_unref(outline->rows);
    g_free(outline->row_of);
    g_clear_pointer(&outline->lanes, lanes_free);
    g_ptr_array_unref(outline->nodes);
    g_array_unref(outline->edges);
    g_free(outline);
}

const Row *outline_row(const Outline *outline, int row)
{
    return row >= 0 && row < (int)outline->rows->len ? &g_array_index(outline->rows, Row, row)
                                                     : NULL;
}
