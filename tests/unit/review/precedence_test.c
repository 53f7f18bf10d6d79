#include "review/forecast/precedence.h"
#include "tests/support/check.h"

enum {
    NODES = 40,
};

/* Its nodes are shuffled, so that their numbers say nothing of their order. */
static Dag *random_dag(guint32 seed, guint edges)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    Dag *dag = dag_new(NODES);
    for (guint i = 0; i < edges; i++) {
        int to = g_rand_int_range(dice, 1, NODES);
        int from = g_rand_int_range(dice, 0, to);
        dag_add(dag, from * 7 % NODES, to * 7 % NODES, WAIT_DEPENDENCY, NULL);
    }
    return dag;
}

TEST(it_agrees_with_a_search_of_the_whole_graph)
{
    for (guint edges = 0; edges < 3 * NODES; edges++) {
        Dag *dag = random_dag(edges, edges);
        Precedence *precedence = precedence_new(dag);
        for (guint later = 0; later < NODES; later++) {
            gboolean comes_before[NODES] = {FALSE};
            comes_before[later] = TRUE;
            dag_mark_ancestors(dag, comes_before);
            for (guint earlier = 0; earlier < NODES; earlier++)
                if (earlier != later)
                    assert_int_equal(precedence_holds(precedence, earlier, later),
                                     comes_before[earlier]);
        }
        precedence_free(precedence);
        dag_free(dag);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_a_search_of_the_whole_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
