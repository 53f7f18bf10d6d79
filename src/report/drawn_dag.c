#include "report/drawn_dag.h"

/* The search for implied edges follows this many edges in all, and at least the second number
 * for each node. */
enum {
    SEARCH_BUDGET = 500000,
    SEARCH_MINIMUM = 32,
};

#define UNSEEN G_MAXUINT
#define ENTERED (G_MAXUINT - 1)

/* The neighbours of every node, in one direction. */
typedef struct {
    Neighbours *of;
    guint *storage;
} Adjacency;

static void adjacency_clear(Adjacency *adjacency)
{
    g_free(adjacency->of);
    g_free(adjacency->storage);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Adjacency, adjacency_clear)

/* Turns the counts into empty lists with that much room. */
static void adjacency_reserve(Adjacency *adjacency, guint count)
{
    gsize total = 0;
    for (guint node = 0; node < count; node++)
        total += adjacency->of[node].count;
    guint *next = adjacency->storage = g_new(guint, total + 1);
    for (guint node = 0; node < count; node++) {
        guint room = adjacency->of[node].count;
        adjacency->of[node] = (Neighbours){.nodes = next};
        next += room;
    }
}

static void neighbours_add(Neighbours *neighbours, guint node)
{
    if (neighbours->count == 0 || neighbours->nodes[neighbours->count - 1] != node)
        neighbours->nodes[neighbours->count++] = node;
}

static Adjacency dependents_of_edges(guint count, const GArray *edges)
{
    Adjacency dependents = {.of = g_new0(Neighbours, count)};
    guint edge_count = edges ? edges->len : 0;
    for (guint i = 0; i < edge_count; i++)
        dependents.of[g_array_index(edges, DrawnEdge, i).dependency].count++;
    adjacency_reserve(&dependents, count);
    for (guint i = 0; i < edge_count; i++) {
        DrawnEdge edge = g_array_index(edges, DrawnEdge, i);
        if (edge.dependency != edge.dependent)
            neighbours_add(&dependents.of[edge.dependency], edge.dependent);
    }
    return dependents;
}

/* The other direction. Its lists come out sorted, and so without repeats. */
static Adjacency adjacency_reverse(const Adjacency *forward, guint count)
{
    Adjacency reverse = {.of = g_new0(Neighbours, count)};
    for (guint node = 0; node < count; node++) {
        for (guint i = 0; i < forward->of[node].count; i++)
            reverse.of[forward->of[node].nodes[i]].count++;
    }
    adjacency_reserve(&reverse, count);
    for (guint node = 0; node < count; node++) {
        for (guint i = 0; i < forward->of[node].count; i++)
            neighbours_add(&reverse.of[forward->of[node].nodes[i]], node);
    }
    return reverse;
}

typedef struct {
    DrawnDag *dag;
    const Neighbours *dependents;
    guint placed;
    GArray *wanted; /* Nodes to place, the next one last. */
    guint *path;    /* The nodes entered and not yet placed. */
    guint *tried;   /* How many of each node's dependencies have been looked at. */
} Ordering;

static void place(Ordering *ordering, guint node)
{
    ordering->dag->position[node] = ordering->placed;
    ordering->dag->order[ordering->placed++] = node;
    const Neighbours *dependents = &ordering->dependents[node];
    for (guint i = dependents->count; i-- > 0;)
        g_array_append_val(ordering->wanted, dependents->nodes[i]);
}

/* Placing what a node lacks just before it keeps each cluster together, and so its edges short. */
static void place_with_dependencies(Ordering *ordering, guint start)
{
    DrawnDag *dag = ordering->dag;
    guint depth = 0;
    ordering->path[depth++] = start;
    while (depth > 0) {
        guint node = ordering->path[depth - 1];
        dag->position[node] = ENTERED;
        if (ordering->tried[node] == dag->dependencies[node].count) {
            place(ordering, node);
            depth--;
            continue;
        }
        guint dependency = dag->dependencies[node].nodes[ordering->tried[node]++];
        if (dag->position[dependency] == UNSEEN)
            ordering->path[depth++] = dependency;
    }
}

static void order_nodes(DrawnDag *dag, const Neighbours *dependents)
{
    g_autoptr(GArray) wanted = g_array_sized_new(FALSE, FALSE, sizeof(guint), dag->count);
    g_autofree guint *path = g_new(guint, dag->count);
    g_autofree guint *tried = g_new0(guint, dag->count);
    Ordering ordering = {dag, dependents, 0, wanted, path, tried};
    for (guint node = dag->count; node-- > 0;) {
        dag->position[node] = UNSEEN;
        g_array_append_val(wanted, node);
    }
    while (ordering.placed < dag->count) {
        guint node = g_array_index(wanted, guint, wanted->len - 1);
        g_array_set_size(wanted, wanted->len - 1);
        if (dag->position[node] == UNSEEN)
            place_with_dependencies(&ordering, node);
    }
}

static void cut_cycles(DrawnDag *dag, guint node)
{
    Neighbours *dependencies = &dag->dependencies[node];
    guint kept = 0;
    for (guint i = 0; i < dependencies->count; i++) {
        DrawnEdge edge = {dependencies->nodes[i], node};
        if (dag->position[edge.dependency] < dag->position[node])
            dependencies->nodes[kept++] = edge.dependency;
        else
            g_array_append_val(dag->cut, edge);
    }
    dependencies->count = kept;
}

typedef struct {
    guint budget;
    guint *queue;
    guint *reached_by; /* For each node, one more than the last node that needs it indirectly. */
} Search;

static void mark_indirect(const DrawnDag *dag, guint node, const Search *search)
{
    const Neighbours *direct = &dag->dependencies[node];
    guint earliest = G_MAXUINT;
    guint queued = 0;
    for (guint i = 0; i < direct->count; i++) {
        earliest = MIN(earliest, dag->position[direct->nodes[i]]);
        search->queue[queued++] = direct->nodes[i];
    }
    guint budget = search->budget + direct->count;
    for (guint next = 0; next < queued && budget > 0; next++) {
        const Neighbours *above = &dag->dependencies[search->queue[next]];
        for (guint i = 0; i < above->count && budget > 0; i++, budget--) {
            guint ancestor = above->nodes[i];
            if (dag->position[ancestor] < earliest || search->reached_by[ancestor] == node + 1)
                continue;
            search->reached_by[ancestor] = node + 1;
            search->queue[queued++] = ancestor;
        }
    }
}

static void drop_implied(DrawnDag *dag, guint node, const Search *search)
{
    Neighbours *dependencies = &dag->dependencies[node];
    if (dependencies->count < 2)
        return;
    mark_indirect(dag, node, search);
    guint kept = 0;
    for (guint i = 0; i < dependencies->count; i++) {
        if (search->reached_by[dependencies->nodes[i]] != node + 1)
            dependencies->nodes[kept++] = dependencies->nodes[i];
    }
    dependencies->count = kept;
}

static void simplify_edges(DrawnDag *dag)
{
    /* A direct dependency that is also reached is queued twice. */
    g_autofree guint *queue = g_new(guint, 2 * (gsize)dag->count);
    g_autofree guint *reached_by = g_new0(guint, dag->count);
    Search search = {MAX(SEARCH_MINIMUM, SEARCH_BUDGET / (dag->count + 1)), queue, reached_by};
    for (guint i = 0; i < dag->count; i++) {
        cut_cycles(dag, dag->order[i]);
        drop_implied(dag, dag->order[i], &search);
    }
}

DrawnDag *drawn_dag_new(guint count, const GArray *edges)
{
    g_auto(Adjacency) unsorted = dependents_of_edges(count, edges);
    Adjacency dependencies = adjacency_reverse(&unsorted, count);
    g_auto(Adjacency) dependents = adjacency_reverse(&dependencies, count);

    DrawnDag *dag = g_new(DrawnDag, 1);
    *dag = (DrawnDag){
        .count = count,
        .order = g_new0(guint, count),
        .position = g_new0(guint, count),
        .dependencies = dependencies.of,
        .cut = g_array_new(FALSE, FALSE, sizeof(DrawnEdge)),
        .storage = dependencies.storage,
    };
    order_nodes(dag, dependents.of);
    simplify_edges(dag);
    return dag;
}

void drawn_dag_free(DrawnDag *dag)
{
    if (!dag)
        return;
    g_free(dag->order);
    g_free(dag->position);
    g_free(dag->dependencies);
    g_array_unref(dag->cut);
    g_free(dag->storage);
    g_free(dag);
}
