#include "tests/support/check.h"

#include "config/yaml/edit.h"
#include "config/yaml/emit.h"

#include <string.h>

static Document *parse_bytes(const char *bytes, gsize size, Diagnostics *diagnostics)
{
    g_autoptr(GBytes) content = g_bytes_new(bytes, size);
    return document_parse(content, "f.yaml", diagnostics);
}

static Document *parse(const char *text)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Document *document = parse_bytes(text, strlen(text), diagnostics);
    if (!document)
        fail_msg("%s", diagnostic_format(diagnostics->pdata[0]));
    return document;
}

static void assert_reads(const char *text, const char *json)
{
    g_autoptr(Document) document = parse(text);
    g_autoptr(Value) value = node_to_value(document_root(document));
    assert_value(value, json);
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    assert_null(parse_bytes(text, strlen(text), diagnostics));
    g_autofree char *first = diagnostic_format(diagnostics->pdata[0]);
    assert_contains(first, message);
}

TEST(scalars_follow_the_core_schema)
{
    assert_reads("[1, -2.5, true, False, ~, null, yes, '1', \"true\", !!str 3, !!float 1.50]",
                 "[1, -2.5, true, false, null, null, 'yes', '1', 'true', '3', 1.5]");
    assert_reads("", "null");
    assert_reads("# nothing\n", "null");
    assert_reads("a: 1\n---\n", "{'a': 1}");
}

TEST(a_number_that_would_change_stays_text)
{
    assert_reads("[0644, 1.10, 15.0, 012345678901, 1e3, 0x1F, 99999999999999999999, 123456789012]",
                 "['0644', '1.10', '15.0', '012345678901', '1e3', '0x1F', "
                 "'99999999999999999999', 123456789012]");
}

TEST(nodes_know_where_they_are)
{
    g_autoptr(Document) document = parse("\xef\xbb\xbf# note\r\na:\r\n  bb: [x, y]\r\n");
    const Node *list = node_get(node_get(document_root(document), "a"), "bb");
    assert_int_equal(list->key_position.line, 3);
    assert_int_equal(list->key_position.column, 3);
    assert_int_equal(((Node *)list->items->pdata[1])->position.column, 11);
}

TEST(utf16_with_a_byte_order_mark_is_read)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Document) document = parse_bytes("\xff\xfek\0:\0 \0\xe9\0", 10, diagnostics);
    assert_string_equal(node_get_text(document_root(document), "k"), "é");
}

TEST(aliases_and_merge_keys_are_expanded)
{
    assert_reads("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: *b",
                 "{'a': {'x': 1, 'y': 1}, 'b': {'y': 2, 'z': 2}, 'c': {'x': 3, 'y': 1, 'z': 2},"
                 " 'd': {'y': 2, 'z': 2}}");
}

TEST(mistakes_name_their_line_and_cause)
{
    assert_refused("a: 1\nb: 2\na: 3",
                   "f.yaml:3:1: duplicate key \"a\"; it is first set on line 1");
    assert_refused("a:\n\tb: 1", "not tabs");
    assert_refused("a:\xc2\xa0x\nb: 1", "no-break space");
    assert_refused("a: [${x}]", "needs quotes");
    assert_refused("a: 1\nb: caf\xe9 noir", "f.yaml:2:");
    assert_refused("a: &a [*a]", "no anchor");
    assert_refused("a: !Ref b", "the tag !Ref");
    assert_refused("a: \"\\0\"", "NUL");
    assert_refused("[a]: b", "a key must be text");
    assert_refused("<<: 1", "merges a map");
    assert_refused("a: 1\n---\nb: 2", "second YAML document");
}

TEST(a_duplicate_is_found_in_a_large_map)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 100; i++)
        g_string_append_printf(text, "k%d: 1\n", i);
    assert_refused(g_string_append(text, "k3: 1")->str, "first set on line 4");
}

TEST(nesting_and_alias_growth_are_limited)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_refused(deep, "nested more than");

    g_autoptr(GString) wide = g_string_new("a0: &a0 [x]\n");
    g_autoptr(GString) tall = g_string_new("a0: &a0 [x]\n");
    for (int i = 0; i < 200; i++) {
        g_string_append_printf(wide, "a%d: &a%d [*a%d, *a%d]\n", i + 1, i + 1, i, i);
        g_string_append_printf(tall, "a%d: &a%d [*a%d]\n", i + 1, i + 1, i);
    }
    assert_refused(wide->str, "aliases expand");
    assert_refused(tall->str, "nested more than");
}

/* With no `json`, removes. With no `expected`, the edit must be refused. */
static void assert_edit(const char *text, const char *path_text, const char *json,
                        const char *expected)
{
    g_autoptr(Document) document = parse(text);
    g_autoptr(Path) path = path_parse(path_text, NULL);
    g_autoptr(Value) value = json ? test_value(json) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(Document) edited = document_edit(document, path, value, &error);
    if (!expected) {
        assert_contains(error->message, "by hand");
        return;
    }
    assert_no_error(error);
    g_autoptr(GString) result = document_text(edited, NULL);
    assert_string_equal(result->str, expected);
}

TEST(an_edit_keeps_comments_order_and_line_ends)
{
    assert_edit("# é\nz: 1 # why\na: 2\n", "z", "'é'", "# é\nz: \"é\" # why\na: 2\n");
    assert_edit("c:\r\n    z: 1 # why\r\nd: 2\r\n", "c.a", "{'k': [1]}",
                "c:\r\n    z: 1 # why\r\n    a:\r\n      k:\r\n        - 1\r\nd: 2\r\n");
    assert_edit("\xef\xbb\xbfk: 1", "k", "2", "\xef\xbb\xbfk: 2");
    assert_edit("# only", "a.b", "1", "# only\na:\n  b: 1\n");
    assert_edit("a: |\n  x\n\n# next\nb: 1\n", "a", "'y z'", "a: y z\n\n# next\nb: 1\n");
    assert_edit("a:\n- x # one\n", "a[1]", "'q'", "a:\n- x # one\n- q\n");
    assert_edit("a: {z: 1, b: 2} # c\n", "a.z", "'x'", "a: {z: \"x\", b: 2} # c\n");
    assert_edit("a: # empty\n", "a.b", "1", "a:\n  b: 1 # empty\n");
}

TEST(a_removal_takes_only_its_own_lines)
{
    assert_edit("a:\n  # keep\n  x:\n    - 1\n  z: 2\n", "a.x", NULL, "a:\n  # keep\n  z: 2\n");
    assert_edit("a:\n  - p\n  - q # two\n", "a[0]", NULL, "a:\n  - q # two\n");
    assert_edit("a:\n  x: 1\nb: 2\n", "a.x", NULL, "a: {}\nb: 2\n");
    assert_edit("a:\n  - k: 1\n    m: 2\n", "a[0].k", NULL, "a:\n  - m: 2\n");
}

TEST(an_edit_that_would_reach_through_an_anchor_is_refused)
{
    assert_edit("a: &a\n  x: 1\nb: *a\n", "a.x", "2", NULL);
}

TEST(any_text_is_written_so_that_it_reads_back)
{
    static const char *const pieces[] = {
        "a", "0", "1.10", " ",  "\n",           "\t",          "#", ":",
        "-", "'", "\"",   "\\", "true",         "é",           "😀", "\xc2\x85",
        "{", "*", "\x1b", "~",  "\xe2\x80\xa8", "\xef\xbb\xbf"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(Value) map = value_new_map();
        value_map_take(map, text->str, value_new_string(text->str));

        g_autoptr(GString) yaml = g_string_new(NULL);
        yaml_append(yaml, map, 0);
        g_autoptr(Document) document = parse(yaml->str);
        g_autoptr(Value) again = node_to_value(document_root(document));
        if (!value_equal(again, map))
            fail_msg("misread: %s", yaml->str);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_follow_the_core_schema),
        cmocka_unit_test(a_number_that_would_change_stays_text),
        cmocka_unit_test(nodes_know_where_they_are),
        cmocka_unit_test(utf16_with_a_byte_order_mark_is_read),
        cmocka_unit_test(aliases_and_merge_keys_are_expanded),
        cmocka_unit_test(mistakes_name_their_line_and_cause),
        cmocka_unit_test(a_duplicate_is_found_in_a_large_map),
        cmocka_unit_test(nesting_and_alias_growth_are_limited),
        cmocka_unit_test(an_edit_keeps_comments_order_and_line_ends),
        cmocka_unit_test(a_removal_takes_only_its_own_lines),
        cmocka_unit_test(an_edit_that_would_reach_through_an_anchor_is_refused),
        cmocka_unit_test(any_text_is_written_so_that_it_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
