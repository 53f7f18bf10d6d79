#include "steps/dag.h"

#include "base/each.h"

static guint *none_for_each(guint count)
{
    return memset(g_new(guint, count + 1), 0xFF, count * sizeof(guint));
}

Dag *dag_new(guint node_count)
{
    Dag *dag = g_new(Dag, 1);
    *dag = (Dag){node_count, g_array_new(FALSE, FALSE, sizeof(Edge)), none_for_each(node_count),
                 none_for_each(node_count)};
    return dag;
}

void dag_free(Dag *dag)
{
    g_array_unref(dag->edges);
    g_free(dag->first_out);
    g_free(dag->first_in);
    g_free(dag);
}

void dag_add(Dag *dag, guint from, guint to, WaitReason reason, gconstpointer subject)
{
    Edge edge = {from, to, reason, subject, FALSE, dag->first_out[from], dag->first_in[to]};
    dag->first_out[from] = dag->first_in[to] = dag->edges->len;
    g_array_append_val(dag->edges, edge);
}

const Edge *dag_out(const Dag *dag, guint node, const Edge *edge)
{
    edge = dag_edge(dag, edge ? edge->next_out : dag->first_out[node]);
    while (edge && edge->dropped)
        edge = dag_edge(dag, edge->next_out);
    return edge;
}

const Edge *dag_in(const Dag *dag, guint node, const Edge *edge)
{
    edge = dag_edge(dag, edge ? edge->next_in : dag->first_in[node]);
    while (edge && edge->dropped)
        edge = dag_edge(dag, edge->next_in);
    return edge;
}

/* Tarjan's algorithm, with the call stack in an array. */
typedef struct {
    const Dag *dag;
    guint *component, *number, *low;
    const Edge **cursor;
    guint *calls, *open;
    guint call_count, open_count, numbered, components;
} Search;

static void enter(Search *search, guint node)
{
    search->number[node] = search->low[node] = search->numbered++;
    search->calls[search->call_count++] = search->open[search->open_count++] = node;
}

static void leave(Search *search, guint node)
{
    if (--search->call_count > 0) {
        guint caller = search->calls[search->call_count - 1];
        search->low[caller] = MIN(search->low[caller], search->low[node]);
    }
    if (search->low[node] != search->number[node])
        return;
    while (search->component[node] == DAG_NONE)
        search->component[search->open[--search->open_count]] = search->components;
    search->components++;
}

static void search_from(Search *search, guint root)
{
    enter(search, root);
    while (search->call_count > 0) {
        guint node = search->calls[search->call_count - 1];
        const Edge *edge = search->cursor[node] = dag_out(search->dag, node, search->cursor[node]);
        if (!edge)
            leave(search, node);
        else if (search->number[edge->to] == DAG_NONE)
            enter(search, edge->to);
        else if (search->component[edge->to] == DAG_NONE)
            search->low[node] = MIN(search->low[node], search->number[edge->to]);
    }
}

guint *dag_components(const Dag *dag)
{
    guint count = dag->node_count;
    g_autofree guint *number = none_for_each(count);
    g_autofree guint *low = g_new(guint, count);
    g_autofree guint *calls = g_new(guint, count);
    g_autofree guint *open = g_new0(guint, count);
    g_autofree const Edge **cursor = g_new0(const Edge *, count);
    Search search = {dag, none_for_each(count), number, low, cursor, calls, open, 0, 0, 0, 0};
    for (guint node = 0; node < count; node++)
        if (number[node] == DAG_NONE)
            search_from(&search, node);
    return search.component;
}

GPtrArray *dag_edges_on_cycles(const Dag *dag, guint first)
{
    g_autofree guint *component = first < dag->edges->len ? dag_components(dag) : NULL;
    GPtrArray *edges = g_ptr_array_new();
    for (guint i = first; component && i < dag->edges->len; i++) {
        Edge *edge = dag_edge(dag, i);
        if (!edge->dropped && component[edge->from] == component[edge->to])
            g_ptr_array_add(edges, edge);
    }
    return edges;
}

/* A breadth-first search, which can be repeated without clearing its arrays. */
typedef struct {
    const Dag *dag;
    const guint *component; /* If set, it stays within the start's. */
    guint *seen_from, *queue;
    const Edge **way_in;
} Reach;

static void reach_clear(Reach *reach)
{
    g_free(reach->seen_from);
    g_free(reach->queue);
    g_free((gpointer)reach->way_in);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static Reach reach_init(const Dag *dag, const guint *component)
{
    return (Reach){dag, component, none_for_each(dag->node_count), g_new(guint, dag->node_count),
                   g_new0(const Edge *, dag->node_count)};
}

static void reach_from(Reach *reach, guint start)
{
    guint count = 0;
    reach->queue[count++] = reach->seen_from[start] = start;
    for (guint i = 0; i < count; i++) {
        for (const Edge *edge = NULL; (edge = dag_out(reach->dag, reach->queue[i], edge));) {
            if (reach->seen_from[edge->to] == start ||
                (reach->component && reach->component[edge->to] != reach->component[start]))
                continue;
            reach->seen_from[edge->to] = start;
            reach->way_in[edge->to] = edge;
            reach->queue[count++] = edge->to;
        }
    }
}

static int compare_targets(gconstpointer left, gconstpointer right)
{
    return (int)(*(const Edge *const *)left)->to - (int)(*(const Edge *const *)right)->to;
}

void dag_admit(Dag *dag, guint first)
{
    if (first == dag->edges->len)
        return;

    g_autofree guint *component = dag_components(dag);
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    for (Edge *edge = NULL; (edge = dag_edge(dag, first)); first++) {
        edge->dropped = component[edge->from] == component[edge->to];
        if (edge->dropped)
            g_ptr_array_add(suspects, edge);
    }

    /* An edge into a node adds nothing to what that node reaches, so one search serves them all. */
    g_ptr_array_sort(suspects, compare_targets);
    g_auto(Reach) reach = reach_init(dag, component);
    guint searched = DAG_NONE;
    FOR_EACH (Edge, edge, suspects) {
        if (edge->to != searched)
            reach_from(&reach, searched = edge->to);
        edge->dropped = reach.seen_from[edge->from] == edge->to;
    }
}

GPtrArray *dag_cycle(const Dag *dag, const Edge *closing)
{
    g_auto(Reach) reach = reach_init(dag, NULL);
    reach_from(&reach, closing->to);

    g_autoptr(GPtrArray) backwards = g_ptr_array_new();
    for (const Edge *edge = reach.way_in[closing->from]; edge; edge = reach.way_in[edge->from])
        g_ptr_array_add(backwards, (gpointer)edge);

    GPtrArray *cycle = g_ptr_array_new();
    g_ptr_array_add(cycle, (gpointer)closing);
    for (guint i = backwards->len; i > 0; i--)
        g_ptr_array_add(cycle, backwards->pdata[i - 1]);
    return cycle;
}

void dag_mark_ancestors(const Dag *dag, gboolean *marks)
{
    g_autofree guint *stack = g_new(guint, dag->node_count);
    guint count = 0;
    for (guint node = 0; node < dag->node_count; node++)
        if (marks[node])
            stack[count++] = node;

    while (count > 0) {
        guint node = stack[--count];
        for (const Edge *edge = NULL; (edge = dag_in(dag, node, edge));) {
            if (!marks[edge->from])
                stack[count++] = edge->from;
            marks[edge->from] = TRUE;
        }
    }
}
