#include "base/path.h"
#include "base/path_tree.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/value_json.h"
#include "tests/support/check.h"

TEST(no_part_of_a_secret_is_plain)
{
    g_autoptr(Value) value = test_value("{'$secret': {'list': [1, 'deep-text']}}");
    assert_true(value_is_secret(path_lookup(value, "list[0]")));

    g_autoptr(Value) grown = value_copy(value);
    value_map_take(grown, "more", value_new_bool(TRUE));
    assert_true(value_is_secret(value_get(grown, "more")));
    assert_false(value_is_secret(value_new_bool(TRUE)));
}

TEST(copies_of_a_secret_are_masked_even_where_they_overlap)
{
    secrets_remember("abcdef\n");
    secrets_remember("defghi");
    secrets_remember("xy");
    g_autofree char *masked = secrets_mask("1 abcdefghi 2 abcde xy");
    assert_string_equal(masked, "1 [secret] 2 abcde xy");

    g_autoptr(Value) value = test_value("{'url': 'db://abcdef@host', 'port': '5432'}");
    g_autoptr(Value) marked = secrets_mark_copies(value);
    assert_value(marked, "{'url': {'$secret': 'db://abcdef@host'}, 'port': '5432'}");
}

TEST(a_secret_that_is_printed_a_line_at_a_time_is_masked)
{
    secrets_remember("first line\r\n  second line\r\n");
    g_autofree char *printed = secrets_mask_output("+ echo second line");
    assert_string_equal(printed, "+ echo [secret]");
    assert_false(secrets_appear_in("second line"));
}

TEST(a_tree_of_paths_finds_the_overlaps_that_a_pair_has)
{
    static const char *const paths[] = {"a",      "ab",    "a.b",    "a[\"b\"]", "a[0]",
                                        "a[1].c", "a.*.c", "a[*].d", "*",        "b.b"};
    for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(PathTree) tree = path_tree_new(NULL);
        assert_false(path_tree_overlaps(tree, paths[i]));
        path_tree_add(tree, paths[i]);
        for (guint j = 0; j < G_N_ELEMENTS(paths); j++)
            assert_int_equal(path_tree_overlaps(tree, paths[j]), path_overlaps(paths[i], paths[j]));
    }
}

TEST(integers_beyond_a_double_stay_exact)
{
    g_autoptr(Value) value = value_parse("[9007199254740993, 2.0, 0.1]", NULL);
    g_autofree char *big = value_scalar_text(value_at(value, 0));
    g_autofree char *tenth = value_scalar_text(value_at(value, 2));
    assert_string_equal(big, "9007199254740993");
    assert_string_equal(tenth, "0.1");
    assert_true(value_is_int(value_at(value, 1)));
}

TEST(a_key_survives_being_written_as_a_path)
{
    static const char *const keys[] = {"plain", "a.b", "say \"hi\"", "back\\", "*", "", "[0]"};
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autoptr(GString) text = g_string_new("root");
        path_append_key(text, keys[i]);
        g_autoptr(Path) path = path_parse(text->str, NULL);
        assert_int_equal(path->length, 2);
        assert_string_equal(path->parts[1].key, keys[i]);
    }
}

TEST(malformed_paths_are_refused)
{
    static const char *const texts[] = {"", "a.", "a..b", "a[", "a[x]", "a[\"b]", "a[0]b", "a[-1]"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(path_parse(texts[i], NULL));
}

static void check_copy(const char *text, const char *expected)
{
    g_autoptr(Value) now = test_value("{'tags': {'a': 2, 'new': 2}, 'list': [{'x': 2}, {'x': 2}]}");
    g_autoptr(Value) old = test_value("{'tags': {'a': 1, 'gone': 1}, 'list': [{'x': 1}]}");
    g_autoptr(Path) path = path_parse(text, NULL);
    g_autoptr(Value) copied = path_copy(now, old, path);
    assert_value(value_get(copied, path_root(text)), expected);
}

TEST(copying_a_path_undoes_edits_additions_and_removals)
{
    check_copy("tags.a", "{'a': 1, 'new': 2}");
    check_copy("tags.new", "{'a': 2}");
    check_copy("tags.*", "{'a': 1, 'gone': 1}");
    check_copy("list[0].x", "[{'x': 1}, {'x': 2}]");
    check_copy("list[1]", "[{'x': 2}, {'x': 2}]");
}

static void note_path(const char *path, G_GNUC_UNUSED const Value *before,
                      G_GNUC_UNUSED const Value *after, gpointer text)
{
    g_string_append_printf(text, "%s ", path);
}

TEST(differences_stop_at_lists_and_secrets)
{
    g_autoptr(Value) before =
        test_value("{'m': {'a.b': 1, 'c': 1}, 'l': [1], 's': {'k': 1}, 'n': null, 'u': '?'}");
    g_autoptr(Value) after =
        test_value("{'m': {'a.b': 2, 'c': 1}, 'l': [2], 's': {'$secret': {'k': 2}}, 'u': '?'}");
    g_autoptr(GString) paths = g_string_new(NULL);
    path_differences(before, after, note_path, paths);
    assert_string_equal(paths->str, "l m[\"a.b\"] s u ");
}

TEST(text_cannot_steer_a_terminal)
{
    g_autofree char *printable = text_printable("a\033[2J\r\nb\302\233\377\a");
    assert_string_equal(printable, "a␛[2J\nb��␇");
}

TEST(only_a_near_word_is_suggested)
{
    static const char *const words[] = {"context", "content", "path", NULL};
    g_autofree char *near = text_suggest("contnet", words);
    g_autofree char *far = text_suggest("owner", words);
    assert_string_equal(near, "; did you mean \"content\"?");
    assert_string_equal(far, "");
}

TEST(a_short_time_is_given_in_milliseconds)
{
    g_autofree char *tiny = text_duration(0.0002);
    g_autofree char *brief = text_duration(0.028);
    g_autofree char *longer = text_duration(0.0999);
    assert_string_equal(tiny, "1 ms");
    assert_string_equal(brief, "28 ms");
    assert_string_equal(longer, "0.1 s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_part_of_a_secret_is_plain),
        cmocka_unit_test(copies_of_a_secret_are_masked_even_where_they_overlap),
        cmocka_unit_test(a_secret_that_is_printed_a_line_at_a_time_is_masked),
        cmocka_unit_test(a_tree_of_paths_finds_the_overlaps_that_a_pair_has),
        cmocka_unit_test(integers_beyond_a_double_stay_exact),
        cmocka_unit_test(a_key_survives_being_written_as_a_path),
        cmocka_unit_test(malformed_paths_are_refused),
        cmocka_unit_test(copying_a_path_undoes_edits_additions_and_removals),
        cmocka_unit_test(differences_stop_at_lists_and_secrets),
        cmocka_unit_test(text_cannot_steer_a_terminal),
        cmocka_unit_test(only_a_near_word_is_suggested),
        cmocka_unit_test(a_short_time_is_given_in_milliseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
