#include "report/lanes.h"
#include "tests/support/check.h"

static const char *plain_dot(G_GNUC_UNUSED guint node, Role *out_role, G_GNUC_UNUSED gpointer data)
{
    *out_role = ROLE_TEXT;
    return "●";
}

static GArray *edges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(DrawnEdge));
}

static void add_edge(GArray *edges, guint dependency, guint dependent)
{
    g_array_append_val(edges, ((DrawnEdge){dependency, dependent}));
}

static char *picture(const Lanes *lanes, guint count)
{
    g_autoptr(Styled) out = styled_new();
    for (guint row = 0; row < count; row++) {
        const Line *line = styled_line(out, 0);
        lanes_render_row(lanes, row, &(LanePaint){.dot = plain_dot}, out);
        assert_int_equal(line_width(line), lanes_width(lanes));
        styled_addf(out, ROLE_TEXT, " %c", 'a' + lanes_node_at(lanes, row) % 26);
    }
    return styled_text(out);
}

/* `pairs` is such as "ab bc": b depends on a, and c on b. */
static void assert_picture(guint count, const char *pairs, guint max_lanes, const char *expected)
{
    g_autoptr(GArray) edges = edges_new();
    for (gsize i = 0; i < strlen(pairs); i += 3)
        add_edge(edges, pairs[i] - 'a', pairs[i + 1] - 'a');
    g_autoptr(Lanes) lanes = lanes_new(count, edges, max_lanes);
    g_autofree char *text = picture(lanes, count);
    assert_string_equal(text, expected);
}

TEST(users_of_a_dependency_share_its_lane)
{
    assert_picture(6, "ab bc ad de", 8,
                   "●     a\n"
                   "├─●   b\n"
                   "│ ╰─● c\n"
                   "╰─●   d\n"
                   "  ╰─● e\n"
                   "●     f\n");
}

TEST(a_crossing_differs_from_a_join)
{
    assert_picture(4, "ab ac bd cd", 8,
                   "●       a\n"
                   "├─●     b\n"
                   "╰─│─●   c\n"
                   "  ╰─┴─● d\n");
}

TEST(implied_repeated_and_self_edges_are_hidden)
{
    assert_picture(3, "ab bc ac ab bb", 8,
                   "●     a\n"
                   "╰─●   b\n"
                   "  ╰─● c\n");
}

TEST(the_edge_that_closes_a_cycle_is_marked)
{
    assert_picture(2, "ab ba", 8,
                   "●   ↓ b\n"
                   "╰─● ↑ a\n");
}

TEST(edges_past_the_cap_are_marked_at_both_ends)
{
    assert_picture(4, "ab bc ad", 2,
                   "●     a\n"
                   "├─● ↓ b\n"
                   "│ ● ↑ c\n"
                   "╰─●   d\n");
}

TEST(an_empty_graph_takes_no_room)
{
    g_autoptr(Lanes) lanes = lanes_new(0, NULL, 8);
    assert_int_equal(lanes_width(lanes), 0);
}

TEST(a_long_chain_stays_narrow)
{
    g_autoptr(GArray) edges = edges_new();
    for (guint node = 1; node < 100000; node++)
        add_edge(edges, node, node - 1);
    g_autoptr(Lanes) lanes = lanes_new(100000, edges, 12);
    assert_int_equal(lanes_node_at(lanes, 0), 99999);
    assert_in_range(lanes_width(lanes), 3, 7);
}

TEST(services_numbered_by_layer_are_drawn_one_by_one)
{
    enum {
        SHARED = 3,
        SERVICES = 2500
    };
    g_autoptr(GArray) edges = edges_new();
    for (guint i = 0; i < SERVICES; i++) {
        guint role = SHARED + i;
        guint queue = role + SERVICES;
        guint function = queue + SERVICES;
        add_edge(edges, i % SHARED, function);
        add_edge(edges, role, function);
        add_edge(edges, queue, function);
        add_edge(edges, function, function + SERVICES);
    }
    g_autoptr(Lanes) lanes = lanes_new(SHARED + 4 * SERVICES, edges, 12);
    assert_in_range(lanes_width(lanes), 1, 9);
}

enum {
    RANDOM_NODES = 20
};

static gboolean is_one_of(gunichar glyph, const char *glyphs)
{
    return g_utf8_strchr(glyphs, -1, glyph) != NULL;
}

/* Reads a picture as a person would: the row of the dot that a lane comes down from. */
static guint follow_lane_up(gunichar **grid, guint row, guint x)
{
    while (grid[--row][x] != 0x25cf)
        assert_true(is_one_of(grid[row][x], "│├┤┼"));
    return row;
}

/* A bit for each node that the line on one side of a row's dot joins. */
static guint32 follow_link(const Lanes *lanes, gunichar **grid, guint row, int step)
{
    int x = 0;
    while (grid[row][x] != 0x25cf)
        x++;
    guint32 joined = 0;
    while (x + step >= 0 && is_one_of(grid[row][x + step], "─")) {
        x += 2 * step;
        if (is_one_of(grid[row][x], "├┤┼┴╰╯"))
            joined |= 1U << lanes_node_at(lanes, follow_lane_up(grid, row, x));
    }
    return joined;
}

/* Fills `needed` with a bit for each dependency of each node that no other implies. */
static GArray *random_edges(GRand *random, guint32 *needed)
{
    GArray *edges = edges_new();
    guint32 ancestors[RANDOM_NODES] = {0};
    double density = g_rand_double_range(random, 0.02, 0.4);
    for (guint node = RANDOM_NODES; node-- > 0;) {
        guint32 direct = 0;
        for (guint other = node + 1; other < RANDOM_NODES; other++) {
            if (g_rand_double(random) > density)
                continue;
            add_edge(edges, other, node);
            direct |= 1U << other;
            ancestors[node] |= ancestors[other];
        }
        needed[node] = direct & ~ancestors[node];
        ancestors[node] |= direct;
    }
    return edges;
}

static void check_random_picture(GRand *random, guint max_lanes)
{
    guint32 needed[RANDOM_NODES];
    g_autoptr(GArray) edges = random_edges(random, needed);
    g_autoptr(Lanes) lanes = lanes_new(RANDOM_NODES, edges, max_lanes);
    g_autofree char *text = picture(lanes, RANDOM_NODES);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (guint row = 0; row < RANDOM_NODES; row++) {
        g_ptr_array_add(rows, g_utf8_to_ucs4_fast(lines[row], -1, NULL));
        gunichar **grid = (gunichar **)rows->pdata;
        guint32 drawn = follow_link(lanes, grid, row, -1) | follow_link(lanes, grid, row, 1);
        guint32 wanted = needed[lanes_node_at(lanes, row)];
        gboolean marked = strstr(lines[row], "↑") || strstr(lines[row], "↕");
        assert_int_equal(drawn & ~wanted, 0);
        assert_int_equal(drawn != wanted, marked);
        assert_false(marked && max_lanes > RANDOM_NODES);
    }
}

TEST(a_picture_connects_exactly_the_edges_that_it_should)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 200; round++)
        check_random_picture(random, RANDOM_NODES + 1);
}

TEST(a_capped_picture_invents_no_edge_and_marks_each_that_it_lacks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint round = 0; round < 200; round++)
        check_random_picture(random, round % 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(users_of_a_dependency_share_its_lane),
        cmocka_unit_test(a_crossing_differs_from_a_join),
        cmocka_unit_test(implied_repeated_and_self_edges_are_hidden),
        cmocka_unit_test(the_edge_that_closes_a_cycle_is_marked),
        cmocka_unit_test(edges_past_the_cap_are_marked_at_both_ends),
        cmocka_unit_test(an_empty_graph_takes_no_room),
        cmocka_unit_test(a_long_chain_stays_narrow),
        cmocka_unit_test(services_numbered_by_layer_are_drawn_one_by_one),
        cmocka_unit_test(a_picture_connects_exactly_the_edges_that_it_should),
        cmocka_unit_test(a_capped_picture_invents_no_edge_and_marks_each_that_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
