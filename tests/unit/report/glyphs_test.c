#include "report/glyphs.h"
#include "report/styled.h"
#include "tests/support/check.h"

/* Comments match too, so that a quote inside one begins no string. */
#define TOKENS "(?s)/\\*.*?\\*/|'(?:\\\\.|[^'\\\\])++'|(\"(?:\\\\.|[^\"\\\\]++)*+\")"

static guint check_literal(const char *literal, const char *path)
{
    guint glyphs = 0;
    for (const char *at = literal; at && *at; at = g_utf8_next_char(at)) {
        gunichar glyph = g_utf8_get_char(at);
        if (glyph < 0x80)
            continue;
        if (!g_ascii_isgraph(glyph_to_ascii(glyph)) || char_width(glyph) != 1)
            fail_msg("%s: U+%04X needs a stand-in in glyphs.c, and a width of one", path, glyph);
        glyphs++;
    }
    return glyphs;
}

static guint check_source(const GRegex *tokens, const char *path)
{
    g_autofree char *source = NULL;
    assert_true(g_file_get_contents(path, &source, NULL, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    guint glyphs = 0;
    for (g_regex_match(tokens, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *literal = g_match_info_fetch(match, 1);
        glyphs += check_literal(literal, path);
    }
    return glyphs;
}

static guint check_folder(const GRegex *tokens, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    assert_non_null(entries);
    guint glyphs = 0;
    for (const char *name = NULL; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            glyphs += check_folder(tokens, path);
        else if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h"))
            glyphs += check_source(tokens, path);
    }
    return glyphs;
}

TEST(every_glyph_in_the_sources_has_a_stand_in)
{
    g_autoptr(GRegex) tokens = g_regex_new(TOKENS, G_REGEX_RAW, 0, NULL);
    assert_true(check_folder(tokens, "src") + check_folder(tokens, "ui") > 0);
}

TEST(every_line_and_block_has_a_stand_in)
{
    for (gunichar glyph = 0x2500; glyph <= 0x259f; glyph++)
        assert_true(g_ascii_isgraph(glyph_to_ascii(glyph)));
}

TEST(a_crossing_and_a_join_differ_in_ascii_too)
{
    assert_int_equal(glyph_to_ascii(g_utf8_get_char(glyph_for_sides(SIDES_VERTICAL))), '|');
    assert_int_equal(
        glyph_to_ascii(g_utf8_get_char(glyph_for_sides(SIDES_VERTICAL | SIDES_HORIZONTAL))), '+');
}

TEST(letters_have_no_stand_in)
{
    assert_int_equal(glyph_to_ascii('a'), 0);
    assert_int_equal(glyph_to_ascii(g_utf8_get_char("東")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_glyph_in_the_sources_has_a_stand_in),
        cmocka_unit_test(every_line_and_block_has_a_stand_in),
        cmocka_unit_test(a_crossing_and_a_join_differ_in_ascii_too),
        cmocka_unit_test(letters_have_no_stand_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
