/* A search enters only the nodes that three numbers do not rule out. If there is a way from a node
 * to the goal, then
 *   - its rank is higher, since every edge leads to a lower rank;
 *   - its floor is no higher, since it reaches all that the goal reaches;
 *   - its ceiling is no higher, since all that reaches it reaches the goal too. */
#include "review/forecast/precedence.h"

struct Precedence {
    const Dag *dag;
    guint *rank;
    guint *floor;   /* The lowest rank that the node reaches. */
    guint *ceiling; /* The highest rank that reaches the node. */

    /* A mark is the number of the search that set it, so that none needs clearing. */
    guint search;
    guint *seen, *leads_to_goal;
    guint *queue;
};

Precedence *precedence_new(const Dag *dag)
{
    guint count = dag->node_count;
    guint *rank = dag_components(dag);
    g_autofree guint *by_rank = g_new0(guint, count);
    for (guint node = 0; node < count; node++)
        by_rank[rank[node]] = node;

    guint *floor = g_memdup2(rank, count * sizeof *rank);
    for (guint i = 0; i < count; i++)
        for (const Edge *edge = NULL; (edge = dag_out(dag, by_rank[i], edge));)
            floor[edge->from] = MIN(floor[edge->from], floor[edge->to]);

    guint *ceiling = g_memdup2(rank, count * sizeof *rank);
    for (guint i = count; i-- > 0;)
        for (const Edge *edge = NULL; (edge = dag_out(dag, by_rank[i], edge));)
            ceiling[edge->to] = MAX(ceiling[edge->to], ceiling[edge->from]);

    Precedence precedence = {
        .dag = dag,
        .rank = rank,
        .floor = floor,
        .ceiling = ceiling,
        .seen = g_new0(guint, count),
        .leads_to_goal = g_new0(guint, count),
        .queue = g_new(guint, count),
    };
    return g_memdup2(&precedence, sizeof precedence);
}

void precedence_free(Precedence *precedence)
{
    g_free(precedence->rank);
    g_free(precedence->floor);
    g_free(precedence->ceiling);
    g_free(precedence->seen);
    g_free(precedence->leads_to_goal);
    g_free(precedence->queue);
    g_free(precedence);
}

static gboolean may_reach(const Precedence *precedence, guint node, guint goal)
{
    return precedence->rank[node] > precedence->rank[goal] &&
           precedence->floor[node] <= precedence->floor[goal] &&
           precedence->ceiling[node] <= precedence->ceiling[goal];
}

gboolean precedence_holds(Precedence *precedence, guint earlier, guint later)
{
    if (!may_reach(precedence, earlier, later))
        return FALSE;
    /* The search ends at any node with an edge to the goal, so that it need not go through all the
     * edges that leave a barrier. */
    guint search = ++precedence->search;
    for (const Edge *edge = NULL; (edge = dag_in(precedence->dag, later, edge));)
        precedence->leads_to_goal[edge->from] = search;
    if (precedence->leads_to_goal[earlier] == search)
        return TRUE;

    guint count = 0;
    precedence->queue[count++] = earlier;
    for (guint i = 0; i < count; i++) {
        for (const Edge *edge = NULL;
             (edge = dag_out(precedence->dag, precedence->queue[i], edge));) {
            if (precedence->leads_to_goal[edge->to] == search)
                return TRUE;
            if (precedence->seen[edge->to] != search && may_reach(precedence, edge->to, later))
                precedence->queue[count++] = edge->to;
            precedence->seen[edge->to] = search;
        }
    }
    return FALSE;
}
