/* Golden screens: the text, and under it a letter for the ink of each cell. */
#include "tests/unit/ui/console.h"

#include "tests/support/plans.h"

static char ink_letter(Ink ink)
{
    return (char)(ink < 26 ? 'a' + ink : 'A' + ink - 26);
}

static void append_inks(GString *out, const Canvas *canvas)
{
    gboolean used[INK_COUNT] = {0};
    for (int y = 0; y < canvas->height; y++) {
        Ink wash = ROLE_TEXT;
        for (int x = 0; x < canvas->width; x++) {
            const Cell *cell = canvas_cell(canvas, x, y);
            g_string_append_c(out, cell->text[0] == ' ' ? '.' : ink_letter(cell->ink));
            used[cell->ink] = TRUE;
            wash = cell->wash == INK_SELECTION || !wash ? cell->wash : wash;
        }
        g_string_append_printf(out, "%s%s\n", wash ? " " : "", wash ? ink_name(wash) : "");
    }
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        if (used[ink])
            g_string_append_printf(out, "%c=%s ", ink_letter(ink), ink_name(ink));
    out->str[out->len - 1] = '\n';
}

static void assert_screen(Console *console, const char *name, int width, int height)
{
    console->width = width;
    console->height = height;
    g_autoptr(Canvas) canvas = console_draw(console);
    g_autofree char *text = canvas_text(canvas);
    g_autoptr(GString) screen = g_string_new(text);
    g_string_append_c(screen, '\n');
    append_inks(screen, canvas);
    g_autofree char *path =
        g_strdup_printf("tests/unit/ui/golden/%s-%dx%d.txt", name, width, height);
    assert_golden(path, screen->str);
}

static Console *with_both_orders(void)
{
    Console *console = console_reviewing();
    console_wait(console, 500);
    console_answer(console);
    return console;
}

TEST(review_fits_every_size)
{
    g_autoptr(Console) console = with_both_orders();
    assert_screen(console, "review", 160, 50);
    assert_screen(console, "review", 80, 24);
    assert_screen(console, "review", 44, 12);
    assert_screen(console, "review", 20, 5);
}

TEST(an_ascii_locale_gets_only_ascii)
{
    g_autoptr(Console) console = with_both_orders();
    console->ascii = TRUE;
    assert_true(g_str_is_ascii(console_screen(console)));
    assert_screen(console, "ascii", 80, 24);
}

TEST(both_orders_show_side_by_side)
{
    g_autoptr(Console) console = with_both_orders();
    console_press(console, "C");
    assert_screen(console, "compare", 80, 24);
}

TEST(a_switch_marks_what_moved)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "s");
    console_answer(console);
    assert_screen(console, "switched", 80, 24);
}

TEST(replaces_group_under_their_root)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "v o d");
    assert_screen(console, "by-cause", 80, 24);
}

TEST(the_confirmation_shows_where_it_runs_and_then_the_hazards)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "X");
    assert_screen(console, "confirm", 80, 24);
}

TEST(a_run_shows_status_time_and_output)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "X y");
    console_emit_step(console, 0, STEP_STARTED, NULL);
    console_wait(console, 1500);
    console_emit_step(console, 0, STEP_DONE, NULL);
    console_emit_step(console, 1, STEP_STARTED, NULL);
    console_emit(console,
                 (Event){EVENT_OUTPUT, .step = 1, .text = "taking a \033[31mfinal snapshot"});
    console_wait(console, 12000);
    assert_screen(console, "run", 160, 50);
    assert_screen(console, "run", 80, 24);

    console_emit_step(console, 1, STEP_DONE, NULL);
    console_emit_step(console, 2, STEP_FAILED, "DependencyViolation: subnet has dependencies");
    g_autoptr(Value) outputs =
        test_value("{'url': 'https://shop.example', 'key': {'$secret': 'k-123456'}}");
    console_emit(console, (Event){EVENT_FINISHED, .outcome = OUTCOME_FAILED, .outputs = outputs});
    assert_screen(console, "ending", 80, 24);
}

TEST(loading_fills_in_from_partial_plans)
{
    g_autoptr(Console) console = console_new();
    assert_contains(console_screen(console), "Resources appear here");
    Plan *plan = test_plan_new();
    plan->partial = TRUE;
    test_resource(plan, "vpc", "aws_vpc", ACTION_CREATE);
    plan_seal(plan);
    console_show(console, plan);
    assert_screen(console, "loading", 80, 24);
}

TEST(no_changes_says_so)
{
    g_autoptr(Console) console = console_new();
    Plan *plan = test_plan_new();
    test_resource(plan, "vpc", "aws_vpc", ACTION_SAME);
    plan_seal(plan);
    console_show(console, plan);
    assert_screen(console, "no-changes", 80, 24);
}

TEST(errors_show_with_their_lines)
{
    g_autoptr(Console) console = console_new();
    Plan *plan = test_plan_new();
    diagnostics_add(plan->diagnostics, SEVERITY_ERROR, (Position){"Pulumi.yaml", 7, 12},
                    "no resource is called \"vcp\"");
    plan_seal(plan);
    console_show(console, plan);
    assert_screen(console, "errors", 80, 24);
    console_press(console, "e");
    assert_int_equal(console->effect.position.line, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(review_fits_every_size),
        cmocka_unit_test(an_ascii_locale_gets_only_ascii),
        cmocka_unit_test(both_orders_show_side_by_side),
        cmocka_unit_test(a_switch_marks_what_moved),
        cmocka_unit_test(replaces_group_under_their_root),
        cmocka_unit_test(the_confirmation_shows_where_it_runs_and_then_the_hazards),
        cmocka_unit_test(a_run_shows_status_time_and_output),
        cmocka_unit_test(loading_fills_in_from_partial_plans),
        cmocka_unit_test(no_changes_says_so),
        cmocka_unit_test(errors_show_with_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
