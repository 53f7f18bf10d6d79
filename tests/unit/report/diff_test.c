#include "base/each.h"
#include "base/secrets.h"
#include "report/diff.h"
#include "resource/special.h"
#include "tests/support/check.h"

#define ASSET "'" SIGNATURE_KEY "': '" SIGNATURE_ASSET "'"
#define ARCHIVE "'" SIGNATURE_KEY "': '" SIGNATURE_ARCHIVE "'"

static const DiffStyle UNIFIED = {.width = 80};
static const DiffStyle UNFOLDED = {.width = 80, .unfolded = TRUE};
static const DiffStyle SPLIT = {.width = 43, .side_by_side = TRUE};

/* Highlighted words come out in «guillemets». */
static char *draw(const GPtrArray *changes, const DiffStyle *style)
{
    g_autoptr(Styled) out = styled_new();
    diff_render(out, changes, style);
    GString *text = g_string_new(NULL);
    FOR_EACH (const Line, line, out) {
        for (guint i = 0; i < line->spans->len; i++) {
            const Span *span = &g_array_index(line->spans, Span, i);
            gboolean word = span->role == ROLE_ADDED_WORD || span->role == ROLE_REMOVED_WORD;
            g_string_append_printf(text, word ? "«%s»" : "%s", span->text);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

/* Takes both values. */
static Change *add_change(GPtrArray **changes, const char *path, Value *before, Value *after)
{
    Change *change = changes_add(changes, path, before, after);
    value_unref(before);
    value_unref(after);
    return change;
}

static char *draw_pair(Value *before, Value *after, const DiffStyle *style)
{
    g_autoptr(GPtrArray) changes = NULL;
    add_change(&changes, "p", before, after);
    return draw(changes, style);
}

static void assert_drawn(char *actual, const char *expected)
{
    g_autofree char *text = actual;
    assert_string_equal(text, expected);
}

static Value *maybe(const char *json)
{
    return json ? test_value(json) : NULL;
}

static void assert_diff(const char *before, const char *after, const char *expected)
{
    assert_drawn(draw_pair(maybe(before), maybe(after), &UNIFIED), expected);
}

static void assert_text_diff(const char *before, const char *after, const char *expected)
{
    assert_drawn(draw_pair(value_new_string(before), value_new_string(after), &UNIFIED), expected);
}

static char *draw_drift(const char *stored, const char *live, const char *desired, guint width)
{
    g_autoptr(GPtrArray) changes = NULL;
    Change *change = add_change(&changes, "p", maybe(stored), maybe(desired));
    value_assign(&change->live, maybe(live));
    change->drifted = TRUE;
    return draw(changes, &(DiffStyle){.width = width});
}

/* In every style and both directions, the change shows and `leak` does not. Takes both values. */
static void assert_masked(Value *a, Value *b, const char *leak)
{
    const DiffStyle *styles[] = {&UNIFIED, &UNFOLDED, &SPLIT};
    for (guint i = 0; i < 2 * G_N_ELEMENTS(styles); i++) {
        g_autofree char *text =
            draw_pair(value_ref(i % 2 ? a : b), value_ref(i % 2 ? b : a), styles[i / 2]);
        assert_contains(text, SECRET_MASK);
        assert_lacks(text, leak);
    }
    value_unref(a);
    value_unref(b);
}

TEST(forcing_properties_come_first_and_are_labelled)
{
    g_autoptr(GPtrArray) changes = NULL;
    add_change(&changes, "size", test_value("1"), test_value("2"));
    add_change(&changes, "cidr", test_value("'10.0.0.0/16'"), test_value("'10.1.0.0/16'"))
        ->forces_replace = TRUE;
    assert_drawn(draw(changes, &UNIFIED),
                 "~ cidr: \"10.«0».0.0/16\" → \"10.«1».0.0/16\"  forces replace\n"
                 "~ size: 1 → 2\n");
}

TEST(a_hidden_change_shows_only_its_path)
{
    g_autoptr(GPtrArray) changes = NULL;
    Change *change = add_change(&changes, "body", test_value("'a'"), test_value("'b'"));
    change->hidden = change->drifted = TRUE;
    assert_drawn(draw(changes, &UNFOLDED), "~ body  values hidden\n");
}

TEST(absent_null_unknown_and_secret_look_different)
{
    assert_diff(NULL, "null", "+ p: null\n");
    assert_diff("'null'", NULL, "- p: \"null\"\n");
    assert_diff("null", "'?'", "~ p: null → (unknown)\n");
    assert_diff("{'$secret': 'abc'}", "'?'", "~ p: [secret] → (unknown)\n");
    assert_diff("[]", "{}", "~ p: [] → {}\n");
}

TEST(a_change_of_type_is_named)
{
    assert_diff("'1'", "1", "~ p: \"1\" → 1  a string becomes a number\n");
}

TEST(changes_of_whitespace_can_be_seen)
{
    assert_text_diff("a b", "a b ", "~ p: \"a b\" → \"a b«·»\"  whitespace only\n");
    assert_text_diff("a b", "a\u00a0b", "~ p: \"a«·»b\" → \"a«\\u00a0»b\"\n");
    assert_text_diff("a\nb\n", "a\r\n\tb\n",
                     "~ p  whitespace only\n"
                     "  - a\n"
                     "  - b\n"
                     "  + a«\\r»\n"
                     "  + «\\t»b\n");
    assert_text_diff("a\nb\n", "a\nb", "~ p  last newline removed\n  … 2 unchanged lines\n");
}

TEST(escape_sequences_and_invalid_text_stay_text)
{
    assert_text_diff("\033[2J", "\xff", "~ p: \"«\\u001b[2J»\" → \"«\ufffd»\"\n");
    assert_diff("{}", "{'a\\nb': 1}", "~ p\n  + a\\nb: 1\n");
}

TEST(maps_fold_what_is_unchanged)
{
    const char *before = "{'a': 1, 'b': {'c': 2, 'd': 3}, 'e': 4}";
    const char *after = "{'a': 1, 'b': {'c': 2, 'd': 5}, 'f': [1, 2]}";
    assert_diff(before, after,
                "~ p  1 unchanged\n"
                "  ~ b  1 unchanged\n"
                "    ~ d: 3 → 5\n"
                "  - e: 4\n"
                "  + f: [1, 2]\n");
    assert_drawn(draw_pair(test_value(before), test_value(after), &UNFOLDED), "~ p\n"
                                                                              "    a: 1\n"
                                                                              "  ~ b\n"
                                                                              "      c: 2\n"
                                                                              "    ~ d: 3 → 5\n"
                                                                              "  - e: 4\n"
                                                                              "  + f: [1, 2]\n");
}

TEST(removing_the_first_of_nine_items_is_one_line)
{
    assert_diff("[1, 2, 3, 4, 5, 6, 7, 8, 9]", "[2, 3, 4, 5, 6, 7, 8, 9]",
                "~ p  8 unchanged\n"
                "  - [0]: 1\n");
}

TEST(shuffled_named_items_show_one_edit_and_the_reorder)
{
    assert_diff("[{'name': 'a', 'v': 1}, {'name': 'b', 'v': 2}, {'name': 'c', 'v': 3},"
                " {'name': 'd', 'v': 4}, {'name': 'e', 'v': 5}]",
                "[{'name': 'e', 'v': 5}, {'name': 'c', 'v': 9}, {'name': 'a', 'v': 1},"
                " {'name': 'b', 'v': 2}, {'name': 'd', 'v': 4}]",
                "~ p  4 unchanged\n"
                "  ↕ reordered: [4] → [0], [2] → [1]\n"
                "  ~ [1] c  1 unchanged\n"
                "    ~ v: 3 → 9\n");
}

TEST(an_unnamed_item_is_paired_with_the_one_most_like_it)
{
    assert_diff("[{'from': 22, 'to': 22, 'on': 'a'}, {'from': 80, 'to': 80, 'on': 'b'}]",
                "[{'from': 80, 'to': 80, 'on': 'c'}]",
                "~ p\n"
                "  - [0]\n"
                "    - from: 22\n"
                "    - on: \"a\"\n"
                "    - to: 22\n"
                "  ~ [0]  2 unchanged\n"
                "    ~ on: \"«b»\" → \"«c»\"\n");
}

TEST(one_action_added_to_a_json_policy_is_one_added_line)
{
    assert_text_diff("{\"Statement\":[{\"Sid\":\"Read\",\"Action\":[\"s3:Get\",\"s3:List\"]}]}",
                     "{\n\"Statement\": [{\"Action\": [\"s3:Get\", \"s3:Put\", \"s3:List\"],\n"
                     "\"Sid\": \"Read\"}]}",
                     "~ p  JSON\n"
                     "  ~ Statement\n"
                     "    ~ [0] Read  1 unchanged\n"
                     "      ~ Action  2 unchanged\n"
                     "        + [1]: \"s3:Put\"\n");
}

TEST(reordered_json_keys_are_formatting_only)
{
    assert_text_diff("{\"a\":1,\"b\":2}", "{ \"b\": 2, \"a\": 1 }",
                     "~ p  JSON · formatting only\n");
}

TEST(yaml_in_a_string_is_compared_by_structure)
{
    assert_text_diff("a: 1\nb: [x]\n", "b:\n- x\na: 2\n",
                     "~ p  YAML · 1 unchanged\n  ~ a: 1 → 2\n");
    assert_text_diff("a: 1\nb: [x]\n", "b:\n- x\na: 1\n", "~ p  YAML · formatting only\n");
}

TEST(a_changed_yaml_comment_is_not_formatting)
{
    assert_text_diff("#cloud-config\na: 1\nb: 2\n", "a: 1\nb: 2\n",
                     "~ p\n"
                     "  - #cloud-config\n"
                     "    a: 1\n"
                     "    b: 2\n");
}

TEST(long_text_is_compared_by_lines_with_context)
{
    assert_text_diff("1\n2\n3\n4\nport 80 open\n6\n7\n8\n9\n10\n",
                     "1\n2\n3\n4\nport 443 open\n6\n7\n8\n9\n10\n",
                     "~ p\n"
                     "  … 2 unchanged lines\n"
                     "    3\n"
                     "    4\n"
                     "  - port «80» open\n"
                     "  + port «443» open\n"
                     "    6\n"
                     "    7\n"
                     "  … 3 unchanged lines\n");
}

TEST(side_by_side_wraps_each_half_by_columns)
{
    assert_drawn(draw_pair(test_value("{'a': '東京東京東京東京東京', 'b': 1}"),
                           test_value("{'a': 'x', 'c': 2}"), &SPLIT),
                 "~ p\n"
                 "  - a: \"«東京東京東京» │   + a: \"«x»\"\n"
                 "      «東京東京»\"      │\n"
                 "  - b: 1             │\n"
                 "                     │   + c: 2\n");
}

TEST(drift_shows_three_values_side_by_side_or_stacked)
{
    assert_drawn(draw_drift("'Basic'", "'Premium'", NULL, 80),
                 "~ p  drifted\n"
                 "    stored  │ live      │ desired\n"
                 "    \"Basic\" │ \"Premium\" │ (absent)\n");
    assert_drawn(draw_drift("'Basic'", "'Premium'", NULL, 30), "~ p  drifted\n"
                                                               "    stored   \"Basic\"\n"
                                                               "    live     \"Premium\"\n"
                                                               "    desired  (absent)\n");
}

TEST(drift_of_a_large_value_is_two_diffs)
{
    const char *stored = "'1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\n9'";
    g_autofree char *text = draw_drift(stored, "'1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\nx'", stored, 80);
    assert_contains(text, "~ stored → live\n");
    assert_contains(text, "~ live → desired\n");
    assert_contains(text, "- «x»\n");
}

TEST(assets_archives_and_references_have_a_short_form)
{
    assert_diff("{" ASSET ", 'path': 'a.js', 'hash': '0123456789ab'}",
                "{" ASSET ", 'path': 'a.js', 'hash': 'ba9876543210'}",
                "~ p: asset \"a.js\" #01234567 → asset \"a.js\" #ba987654\n");
    assert_diff("{" ARCHIVE ", 'assets': {'f': {" ASSET ", 'text': 'x'}}}",
                "{" ARCHIVE ", 'assets': {'f': {" ASSET ", 'text': 'y'}}}",
                "~ p  archive\n"
                "  ~ f: \"«x»\" → \"«y»\"  asset\n");
    g_autoptr(Value) id = value_new_unknown();
    assert_drawn(draw_pair(NULL, reference_new("urn:pulumi:s::p::a:b:C::vpc", id), &UNIFIED),
                 "+ p: resource vpc (unknown)\n");
}

TEST(a_secret_on_one_side_masks_both_and_the_change_shows)
{
    assert_diff("'was-plain'", "{'$secret': 'now-hidden'}", "~ p: [secret] → [secret]\n");
    assert_diff("'pin'", "{'$secret': 'pin'}", "~ p: [secret]  only its secrecy changes\n");
    assert_false(secrets_appear_in("was-plain"));
}

TEST(the_plain_side_of_a_secret_is_masked_at_any_depth)
{
    const char *pairs[][2] = {
        {"{'a': {'b': 'OLD'}}", "{'a': {'b': {'$secret': 'x'}}}"},
        {"{'a': {'OLD': 1}}", "{'a': {'$secret': {'c': 1}}}"},
        {"{'a': 'OLD'}", "{'a': [{'$secret': 'x'}]}"},
        {"['OLD', 'k']", "['k', 'j', {'$secret': 'x'}]"},
        {"[{'name': 'n', 'v': 'OLD'}]", "[1, {'name': 'n', 'v': {'$secret': 'x'}}]"},
        {"{'a': 'OLD', 'b': 1}", "{'a': {'$secret': 'OLD'}, 'b': {'$secret': 2}}"},
        {"{" ASSET ", 'text': 'OLD'}", "{" ASSET ", 'text': {'$secret': 'x'}}"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_masked(test_value(pairs[i][0]), test_value(pairs[i][1]), "OLD");
    g_autofree char *drift = draw_drift("{'$secret': 'x'}", "'OLD'", "'OLD'", 80);
    assert_lacks(drift, "OLD");
}

TEST(a_secret_item_does_not_mask_its_named_siblings)
{
    assert_diff("[{'name': 'PW', 'v': {'$secret': 'x'}}, {'name': 'LOG', 'v': 1}]",
                "[{'name': 'PW', 'v': {'$secret': 'y'}}, {'name': 'LOG', 'v': 2}]",
                "~ p\n"
                "  ~ [0] PW  1 unchanged\n"
                "    ~ v: [secret] → [secret]\n"
                "  ~ [1] LOG  1 unchanged\n"
                "    ~ v: 1 → 2\n");
}

TEST(a_copy_of_a_secret_is_masked_however_it_is_written)
{
    secrets_remember("tiger \"lily\"\nsecond/line");
    const char *copies[] = {
        "first\nuse tiger \"lily\"\nsecond/line\nlast",
        "{\"k\": \"tiger \\\"lily\\\"\\nsecond\\/line\"}",
        "{\"\\u0074iger \\\"lily\\\"\\nsecond/line\": 1}",
        "curl -d 'tiger \\\\\\\"lily\\\\\\\"\\\\nsecond/line' \\",
        "k: |-\n  tiger \"lily\"\n  second/line\n",
    };
    for (guint i = 0; i < G_N_ELEMENTS(copies); i++)
        assert_masked(value_new_string("{\"k\": 1}"), value_new_string(copies[i]), "lily");
}

TEST(a_secret_is_masked_in_keys_paths_and_numbers)
{
    secrets_remember("90210555");
    assert_masked(test_value("{}"), test_value("{'90210555': 1, 'n': 90210555}"), "90210");
    g_autoptr(GPtrArray) changes = NULL;
    add_change(&changes, "users.u90210555", NULL, test_value("1"));
    assert_drawn(draw(changes, &UNIFIED), "+ users.u[secret]: 1\n");
}

TEST(a_whole_value_is_an_indented_tree)
{
    g_autoptr(Value) value =
        test_value("{'a': [{'b': null}], 'key': {'$secret': {'c': 1}}, 'text': 'x\\ny'}");
    g_autoptr(Styled) out = styled_new();
    value_render(out, value, 1);
    assert_drawn(styled_text(out), " a\n"
                                   "   [0]\n"
                                   "     b: null\n"
                                   " key: [secret]\n"
                                   " text\n"
                                   "   x\n"
                                   "   y\n");
}

static Value *numbered_lines(guint count, guint modulus, const char *first, const char *last)
{
    g_autoptr(GString) text = g_string_new(first);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "\nline %u", i % modulus);
    g_string_append_printf(text, "\n%s", last);
    return value_new_string(text->str);
}

TEST(edits_far_apart_in_a_huge_text_are_found)
{
    const guint moduli[] = {100000, 3};
    for (guint i = 0; i < G_N_ELEMENTS(moduli); i++) {
        g_autofree char *text =
            draw_pair(numbered_lines(100000, moduli[i], "#!a", "b"),
                      numbered_lines(100000, moduli[i], "#!c\nline 1", "d"), &UNIFIED);
        assert_contains(text, " unchanged lines\n");
        assert_in_range(strlen(text), 1, 300);
    }
}

TEST(a_huge_rewrite_is_cut_short_with_a_count)
{
    g_autofree char *text = draw_pair(numbered_lines(100000, 100000, "a", "b"),
                                      value_new_string("nothing\nalike"), &UNIFIED);
    assert_contains(text, "… more lines: 99502 removed, 0 added\n");
}

TEST(a_huge_list_reversed_is_one_note)
{
    Value *before = value_new_list();
    Value *after = value_new_list();
    for (guint i = 0; i < 10000; i++) {
        value_list_take(before, value_new_int(i));
        value_list_take(after, value_new_int(9999 - i));
    }
    assert_drawn(draw_pair(before, after, &UNIFIED),
                 "~ p  10000 unchanged\n"
                 "  ↕ reordered: [9999] → [0], [9998] → [1], [9997] → [2] and 9996 more\n");
}

static Value *random_lines(GRand *random)
{
    g_autoptr(GString) text = g_string_new("#!\n#!\n");
    for (int i = g_rand_int_range(random, 0, 400); i > 0; i--)
        g_string_append_printf(text, "%d\n", g_rand_int_range(random, 0, 9));
    return value_new_string(text->str);
}

static void assert_side(const char *diff, char sign, const Value *expected)
{
    g_auto(GStrv) lines = g_strsplit(diff, "\n", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 1; *lines[i]; i++) {
        if (lines[i][2] == ' ' || lines[i][2] == sign)
            g_string_append_printf(text, "%s\n", lines[i] + 4);
    }
    g_string_replace(text, "«", "", 0);
    g_string_replace(text, "»", "", 0);
    assert_string_equal(text->str, value_string(expected));
}

TEST(both_texts_can_be_read_back_from_their_diff)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint round = 0; round < 40; round++) {
        g_autoptr(Value) before = random_lines(random);
        g_autoptr(Value) after = random_lines(random);
        g_autofree char *diff = draw_pair(value_ref(before), value_ref(after), &UNFOLDED);
        assert_side(diff, '-', before);
        assert_side(diff, '+', after);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forcing_properties_come_first_and_are_labelled),
        cmocka_unit_test(a_hidden_change_shows_only_its_path),
        cmocka_unit_test(absent_null_unknown_and_secret_look_different),
        cmocka_unit_test(a_change_of_type_is_named),
        cmocka_unit_test(changes_of_whitespace_can_be_seen),
        cmocka_unit_test(escape_sequences_and_invalid_text_stay_text),
        cmocka_unit_test(maps_fold_what_is_unchanged),
        cmocka_unit_test(removing_the_first_of_nine_items_is_one_line),
        cmocka_unit_test(shuffled_named_items_show_one_edit_and_the_reorder),
        cmocka_unit_test(an_unnamed_item_is_paired_with_the_one_most_like_it),
        cmocka_unit_test(one_action_added_to_a_json_policy_is_one_added_line),
        cmocka_unit_test(reordered_json_keys_are_formatting_only),
        cmocka_unit_test(yaml_in_a_string_is_compared_by_structure),
        cmocka_unit_test(a_changed_yaml_comment_is_not_formatting),
        cmocka_unit_test(long_text_is_compared_by_lines_with_context),
        cmocka_unit_test(side_by_side_wraps_each_half_by_columns),
        cmocka_unit_test(drift_shows_three_values_side_by_side_or_stacked),
        cmocka_unit_test(drift_of_a_large_value_is_two_diffs),
        cmocka_unit_test(assets_archives_and_references_have_a_short_form),
        cmocka_unit_test(a_secret_on_one_side_masks_both_and_the_change_shows),
        cmocka_unit_test(the_plain_side_of_a_secret_is_masked_at_any_depth),
        cmocka_unit_test(a_secret_item_does_not_mask_its_named_siblings),
        cmocka_unit_test(a_copy_of_a_secret_is_masked_however_it_is_written),
        cmocka_unit_test(a_secret_is_masked_in_keys_paths_and_numbers),
        cmocka_unit_test(a_whole_value_is_an_indented_tree),
        cmocka_unit_test(edits_far_apart_in_a_huge_text_are_found),
        cmocka_unit_test(a_huge_rewrite_is_cut_short_with_a_count),
        cmocka_unit_test(a_huge_list_reversed_is_one_note),
        cmocka_unit_test(both_texts_can_be_read_back_from_their_diff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
