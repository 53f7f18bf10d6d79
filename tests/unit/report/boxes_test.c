#include "base/each.h"
#include "base/intern.h"
#include "base/secrets.h"
#include "report/boxes.h"
#include "resource/urn.h"
#include "tests/support/check.h"

static PlanResource *add(Plan *plan, const char *name, Action action)
{
    const char *type = "tf-x:index:box";
    return plan_add_resource(plan, urn_make("s", "p", NULL, type, name), intern(name), type,
                             action);
}

static PlanResource *add_numbered(Plan *plan, Action action)
{
    g_autofree char *name = g_strdup_printf("n%u", plan->resources->len);
    return add(plan, name, action);
}

static void depend(PlanResource *dependent, PlanResource *dependency)
{
    if (!dependent->dependencies)
        dependent->dependencies = g_ptr_array_new();
    g_ptr_array_add(dependent->dependencies, dependency);
}

static void follow(PlanResource *effect, PlanResource *cause)
{
    depend(effect, cause);
    causes_add(&effect->causes, CAUSE_UPSTREAM, "id")->upstream = cause->urn;
}

static PlanResource *add_root(Plan *plan, const char *name)
{
    PlanResource *root = add(plan, name, ACTION_REPLACE);
    causes_add(&root->causes, CAUSE_CODE, "cidr");
    return root;
}

/* Also checks that the picture keeps within its size. */
static Styled *draw(const Plan *plan, const PlanResource *centre, guint width, guint height)
{
    Styled *out = styled_new();
    boxes_render(out, plan, centre, &(BoxStyle){.width = width, .height = height});
    assert_in_range(out->len, 0, height);
    FOR_EACH (const Line, line, out)
        assert_in_range(line_width(line), 0, width);
    return out;
}

static char *draw_text(const Plan *plan, const PlanResource *centre, guint width, guint height)
{
    g_autoptr(Styled) out = draw(plan, centre, width, height);
    return styled_text(out);
}

static guint count_arrows(const Styled *picture, Role role)
{
    guint count = 0;
    FOR_EACH (const Line, line, picture) {
        for (guint i = 0; i < line->spans->len; i++) {
            const Span *span = &g_array_index(line->spans, Span, i);
            count += span->role == role && strstr(span->text, "▶");
        }
    }
    return count;
}

TEST(the_cause_is_on_the_left_and_the_effects_on_the_right)
{
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    PlanResource *vpc = add_root(plan, "vpc");
    PlanResource *subnet = add(plan, "subnet", ACTION_REPLACE);
    PlanResource *db = add(plan, "db", ACTION_REPLACE);
    follow(subnet, vpc);
    depend(add(plan, "dns", ACTION_SAME), subnet);
    follow(db, subnet);
    depend(db, vpc);
    plan_seal(plan);

    g_autoptr(Styled) picture = draw(plan, subnet, 76, 8);
    g_autofree char *text = styled_text(picture);
    assert_string_equal(text, "                                  ╭───────╮\n"
                              "╭────────────╮    ┏━━━━━━━━━━┓ ╭─▶│ ± db  │\n"
                              "│ ± vpc      ├───▶┃ ± subnet ┠─┤  ╰ box ──╯\n"
                              "╰ root cause ╯    ┗ box ━━━━━┛ │  ╭───────╮\n"
                              "                               ╰─▶│ · dns │\n"
                              "                                  ╰ box ──╯\n");
    assert_int_equal(count_arrows(picture, ROLE_CAUSE), 1);
    assert_int_equal(count_arrows(picture, ROLE_BLAST), 1);
    assert_int_equal(count_arrows(picture, ROLE_EDGE), 1);
}

TEST(changed_dependents_are_preferred_and_the_rest_are_counted)
{
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    PlanResource *hub = add_root(plan, "hub");
    for (guint i = 0; i < 299; i++)
        depend(add_numbered(plan, ACTION_SAME), hub);
    follow(add(plan, "last", ACTION_UPDATE), hub);
    plan_seal(plan);

    g_autofree char *text = draw_text(plan, hub, 76, 8);
    assert_contains(text, "~ last");
    assert_contains(text, "+293 more downstream\n");
}

TEST(a_root_cause_too_far_to_draw_is_named)
{
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    PlanResource *last = add_root(plan, "origin");
    for (guint i = 0; i < 300; i++) {
        PlanResource *next = add_numbered(plan, ACTION_REPLACE);
        follow(next, last);
        last = next;
    }
    plan_seal(plan);

    g_autofree char *text = draw_text(plan, last, 76, 8);
    assert_contains(text, "± n299");
    assert_contains(text, "more upstream, root cause origin\n");
}

TEST(long_wide_and_secret_names_fit_any_size)
{
    secrets_remember("swordfish");
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    PlanResource *centre = add(plan, "東京の暗号鍵のとても長い名前です", ACTION_UPDATE);
    depend(centre, add(plan, "user-swordfish\nx", ACTION_SAME));
    depend(add(plan, "checkout-service-production-blue", ACTION_CREATE), centre);
    plan_seal(plan);

    for (guint size = 0; size < 90 * 6; size++) {
        g_autofree char *text = draw_text(plan, centre, size / 6, size % 6);
        assert_lacks(text, "sword");
    }
    g_autofree char *text = draw_text(plan, centre, 76, 8);
    assert_contains(text, "~ 東京の暗…");
    assert_contains(text, "-blue │");
}

static const char *tick(G_GNUC_UNUSED const PlanResource *resource, Role *out_role, gpointer glyph)
{
    *out_role = ROLE_OK;
    return glyph;
}

TEST(a_mark_takes_the_place_of_the_action)
{
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    const PlanResource *alone = add(plan, "alone", ACTION_CREATE);
    plan_seal(plan);
    g_autoptr(Styled) out = styled_new();
    boxes_render(out, plan, alone, &(BoxStyle){76, 8, tick, "✓"});
    g_autofree char *text = styled_text(out);
    assert_contains(text, "┃ ✓ alone ┃");
}

TEST(a_cycle_draws_each_resource_once)
{
    g_autoptr(Plan) plan = plan_new(COMMAND_UP, "p", "s");
    PlanResource *a = add_numbered(plan, ACTION_DELETE);
    PlanResource *b = add_numbered(plan, ACTION_DELETE);
    depend(a, a);
    depend(a, b);
    depend(b, a);
    plan_seal(plan);
    g_autofree char *text = draw_text(plan, a, 76, 8);
    assert_contains(text, "│ - n1 ├───▶┃ - n0 ┃\n");
}

enum {
    NODES = 24,
    WIDTH = 158,
    HEIGHT = 45,
};

/* A picture of resources named n0, n1 and so on, read as a person would read it. */
typedef struct {
    gunichar cells[HEIGHT + 1][WIDTH + 1];
    guint32 shown;
    guint32 arrows[NODES]; /* A bit for each node that the lines from this one lead to. */
} Reading;

static gboolean is_one_of(const Reading *reading, int x, int y, const char *glyphs)
{
    return reading->cells[y][x] && g_utf8_strchr(glyphs, -1, reading->cells[y][x]);
}

static guint number_at(const Reading *reading, int x, int y)
{
    guint number = 0;
    for (; is_one_of(reading, x, y, "0123456789"); x++)
        number = 10 * number + reading->cells[y][x] - '0';
    return number;
}

/* The node that the arrowhead at (x, y) points at. A box has its name on its first row. */
static guint node_after(const Reading *reading, int x, int y)
{
    if (is_one_of(reading, x + 1, y, " "))
        return number_at(reading, x + 5, y);
    while (!is_one_of(reading, x + 5, y, "n"))
        y--;
    return number_at(reading, x + 6, y);
}

static guint32 follow_right(const Reading *reading, int x, int y);

static guint32 follow_track(const Reading *reading, int x, int y)
{
    while (is_one_of(reading, x, y, "│├┤┼┴╰╯"))
        y--;
    for (guint32 reached = 0;; y++) {
        if (is_one_of(reading, x, y, "├┼┴┬╰╭"))
            reached |= follow_right(reading, x + 1, y);
        if (!is_one_of(reading, x, y, "│├┤┼┬╭╮"))
            return reached;
    }
}

static guint32 follow_right(const Reading *reading, int x, int y)
{
    while (is_one_of(reading, x, y, "─│"))
        x++;
    if (is_one_of(reading, x, y, "▶"))
        return 1U << node_after(reading, x, y);
    assert_true(is_one_of(reading, x, y, "┤┼┴┬╮╯"));
    return follow_track(reading, x, y);
}

static void read_node(Reading *reading, int x, int y)
{
    guint node = number_at(reading, x, y);
    reading->shown |= 1U << node;
    gboolean framed = x >= 5 && is_one_of(reading, x - 5, y, "│┃");
    while (is_one_of(reading, x, y, "0123456789"))
        x++;
    for (x++; framed && is_one_of(reading, x, y, " ");)
        x++;
    if (is_one_of(reading, x, y, framed ? "├┠" : "─"))
        reading->arrows[node] = follow_right(reading, x + 1, y);
}

static void read_picture(Reading *reading, const char *text)
{
    int x = 0;
    int y = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n') {
            x = 0;
            y++;
        } else {
            reading->cells[y][x++] = g_utf8_get_char(at);
        }
    }
    for (y = 0; y < HEIGHT; y++) {
        for (x = 1; x < WIDTH; x++) {
            if (reading->cells[y][x - 1] == 'n' && is_one_of(reading, x, y, "0123456789"))
                read_node(reading, x, y);
        }
    }
}

static Plan *random_plan(GRand *random, guint32 *users)
{
    Plan *plan = plan_new(COMMAND_UP, "p", "s");
    double density = g_rand_double_range(random, 0.05, 0.3);
    for (guint node = 0; node < NODES; node++) {
        PlanResource *resource = add_numbered(plan, g_rand_int_range(random, 0, ACTION_DELETE));
        for (guint other = 0; other < node; other++) {
            if (g_rand_double(random) > density)
                continue;
            depend(resource, plan->resources->pdata[other]);
            users[other] |= 1U << node;
        }
    }
    plan_seal(plan);
    return plan;
}

TEST(arrows_show_each_dependency_between_boxes_and_invent_none)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    guint boxes = 0;
    for (guint round = 0; round < 300; round++) {
        guint32 users[NODES] = {0};
        g_autoptr(Plan) plan = random_plan(random, users);
        g_autofree char *text =
            draw_text(plan, plan->resources->pdata[round % NODES],
                      g_rand_int_range(random, 76, WIDTH), g_rand_int_range(random, 8, HEIGHT));
        g_autofree Reading *reading = g_new0(Reading, 1);
        read_picture(reading, text);
        boxes += __builtin_popcount(reading->shown);

        guint32 reach[NODES] = {0};
        for (guint node = NODES; node-- > 0;) {
            for (guint user = node + 1; user < NODES; user++)
                reach[node] |= reading->arrows[node] >> user & 1 ? reach[user] | 1U << user : 0;
            assert_int_equal(reading->arrows[node] & ~users[node], 0);
            if (reading->shown >> node & 1)
                assert_int_equal(users[node] & reading->shown & ~reach[node], 0);
        }
    }
    assert_true(boxes > 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cause_is_on_the_left_and_the_effects_on_the_right),
        cmocka_unit_test(changed_dependents_are_preferred_and_the_rest_are_counted),
        cmocka_unit_test(a_root_cause_too_far_to_draw_is_named),
        cmocka_unit_test(long_wide_and_secret_names_fit_any_size),
        cmocka_unit_test(a_mark_takes_the_place_of_the_action),
        cmocka_unit_test(a_cycle_draws_each_resource_once),
        cmocka_unit_test(arrows_show_each_dependency_between_boxes_and_invent_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
