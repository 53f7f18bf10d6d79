/* The canvas, colours and themes. */
#include "tests/unit/ui/console.h"

#include "ui/term/theme.h"

#include <gio/gio.h>

static void assert_row(const Canvas *canvas, const char *expected)
{
    g_autofree char *text = canvas_text(canvas);
    assert_string_equal(g_strchomp(text), expected);
}

static void write_at(Canvas *canvas, int x, int width, const char *text)
{
    Pen pen = pen_at(canvas, (Rect){x, 0, width, 1}, 0);
    pen_write(&pen, ROLE_TEXT, text);
}

TEST(text_is_clipped_with_an_ellipsis_and_never_halves_a_character)
{
    g_autoptr(Canvas) canvas = canvas_new(10, 1, FALSE);
    write_at(canvas, 0, 5, "日本語です");
    assert_row(canvas, "日本…");
    write_at(canvas, 1, 1, "x");
    assert_row(canvas, " x本…");
    write_at(canvas, 2, 1, "y");
    assert_row(canvas, " xy …");
}

TEST(combining_marks_stay_with_their_base)
{
    g_autoptr(Canvas) canvas = canvas_new(2, 1, FALSE);
    write_at(canvas, 0, 2, "e\u0301x");
    assert_row(canvas, "e\u0301x");
}

TEST(no_escape_sequence_reaches_a_cell)
{
    g_autoptr(Canvas) canvas = canvas_new(20, 1, FALSE);
    write_at(canvas, 0, 20, "\033[2J\xff\n\302\233");
    for (int x = 0; x < canvas->width; x++)
        assert_false(g_unichar_iscntrl(canvas_cell(canvas, x, 0)->text[0]));
}

TEST(a_long_name_keeps_both_ends)
{
    g_autofree char *fitted = name_fit("record[www-17]", 9);
    assert_string_equal(fitted, "reco…-17]");
    for (int columns = 0; columns < 14; columns++) {
        g_autofree char *wide = name_fit("負荷分散e\u0301-東京", columns);
        assert_true((int)text_width(wide) <= columns);
    }
}

TEST(colours_come_down_to_what_the_terminal_has)
{
    Colour orange = 0;
    assert_true(colour_parse("#ff8700", &orange));
    assert_int_equal(colour_reduce(orange, 1 << 24), 0xff8700);
    assert_int_equal(colour_reduce(orange, 256), 208);
    assert_int_equal(colour_reduce(orange, 8), 1);
    assert_true(colour_reduce(244, 8) == COLOUR_DEFAULT);
    assert_true(colour_reduce(orange, 0) == COLOUR_DEFAULT);
}

TEST(every_built_in_theme_loads_and_shows_the_selection_at_any_depth)
{
    static const int DEPTHS[] = {0, 8, 16, 256, 1 << 24};
    g_auto(GStrv) files = g_resources_enumerate_children("/belay/themes", 0, NULL);
    assert_true(g_strv_length(files) >= 7);
    for (char **file = files; *file; file++) {
        *strrchr(*file, '.') = '\0';
        g_autoptr(Diagnostics) mistakes = diagnostics_new();
        Theme theme;
        assert_true(theme_load(&theme, *file, "/nonexistent", mistakes));
        for (gsize i = 0; i < G_N_ELEMENTS(DEPTHS); i++) {
            Look look = theme_look(&theme, ROLE_TEXT, INK_SELECTION, DEPTHS[i]);
            assert_true(look.background != COLOUR_DEFAULT || look.attributes & LOOK_REVERSE);
        }
    }
}

TEST(monochrome_has_no_colour)
{
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    Theme theme;
    assert_true(theme_load(&theme, "monochrome", "/nonexistent", mistakes));
    for (Ink ink = 0; ink < INK_COUNT; ink++)
        assert_true(theme.looks[ink].foreground == COLOUR_DEFAULT &&
                    theme.looks[ink].background == COLOUR_DEFAULT);
}

TEST(a_users_theme_extends_a_built_in_one)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "themes/mine.yaml",
                  "extends: monochrome\nstyles:\n  delete: bold red on 17\n");
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    Theme theme;
    assert_true(theme_load(&theme, "mine", scratch, mistakes));
    assert_int_equal(theme.looks[ROLE_DELETE].background, 17);
    assert_true(theme.looks[ROLE_CREATE].foreground == COLOUR_DEFAULT);
}

TEST(a_bad_theme_is_refused_by_line)
{
    static const char *const CASES[][2] = {
        {"styles:\n  delete: blod\n", "bad.yaml:2:11: \"blod\""},
        {"styles:\n  delte: red\n", "did you mean \"delete\""},
        {"styles:\n  delete: #ff0000\n", "in quotes"},
        {"extends: drak\n", "bad.yaml:1:10: there is no theme \"drak\""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_write(scratch, "bad.yaml", CASES[i][0]);
        g_autofree char *path = g_build_filename(scratch, "bad.yaml", NULL);
        g_autoptr(Diagnostics) mistakes = diagnostics_new();
        Theme theme;
        assert_false(theme_load(&theme, path, scratch, mistakes));
        g_autofree char *mistake = diagnostic_format(mistakes->pdata[0]);
        assert_contains(mistake, CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_clipped_with_an_ellipsis_and_never_halves_a_character),
        cmocka_unit_test(combining_marks_stay_with_their_base),
        cmocka_unit_test(no_escape_sequence_reaches_a_cell),
        cmocka_unit_test(a_long_name_keeps_both_ends),
        cmocka_unit_test(colours_come_down_to_what_the_terminal_has),
        cmocka_unit_test(every_built_in_theme_loads_and_shows_the_selection_at_any_depth),
        cmocka_unit_test(monochrome_has_no_colour),
        cmocka_unit_test(a_users_theme_extends_a_built_in_one),
        cmocka_unit_test(a_bad_theme_is_refused_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
