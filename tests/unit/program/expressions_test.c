#include "tests/unit/program/trial.h"

#include "base/path.h"
#include "resource/special.h"

static Trial *evaluate(const char *expression)
{
    g_autofree char *program =
        g_strconcat("variables:\n"
                    "  list: [a, b]\n"
                    "  map: {k: 1, x.y: {z: true}}\n"
                    "  hidden: {fn::secret: swordfish}\n"
                    "  alias: ${box}\n"
                    "resources:\n"
                    "  box: {type: toy_box, properties: {size: 3, tags: {a: b}}}\n"
                    "  new: {type: toy_box, properties: {size: 4}}\n"
                    "outputs:\n"
                    "  it: ",
                    expression, NULL);
    Trial *trial = trial_new(program, NULL);
    scratch_write(trial->scratch, "dir/note.txt", "hello");
    scratch_write(trial->scratch, "binary", "\xff");
    trial_run(trial);
    return trial;
}

static void assert_gives(const char *expression, const char *json)
{
    g_autoptr(Trial) trial = evaluate(expression);
    assert_string_equal(trial_diagnostics(trial), "");
    assert_value(value_get(trial->outputs, "it"), json);
}

static void assert_fails(const char *expression, const char *message)
{
    g_autoptr(Trial) trial = evaluate(expression);
    assert_false(trial->complete);
    assert_null(trial->outputs);
    assert_contains(trial_diagnostics(trial), message);
}

TEST(a_lone_reference_keeps_its_type_and_others_make_text)
{
    assert_gives("${box.size}", "3");
    assert_gives("${map[\"x.y\"].z}", "true");
    assert_gives("${list[1]}-${box.size}-${box.id}", "'b-3-box-id'");
    assert_gives("$${HOME} $$ $1", "'${HOME} $ $1'");
    assert_gives("${pulumi.project}/${pulumi.stack}", "'test/dev'");
    assert_gives("${alias.tags.a}", "'b'");
    assert_gives("{'${list[0]}': 1, b: 2}", "{'a': 1, 'b': 2}");
}

TEST(an_unset_output_is_null_and_warns_within_text)
{
    assert_gives("${box.label}", "null");
    assert_gives("${new.label}", "'?'");
    g_autoptr(Trial) trial = evaluate("x-${box.label}");
    assert_value(trial->outputs, "{'it': 'x-<nil>'}");
    assert_contains(trial_diagnostics(trial), "Pulumi.yaml:12:7: it: ${box.label} has no value");
}

TEST(functions_compute_what_pulumis_do)
{
    assert_gives("{fn::join: ['-', '${list}']}", "'a-b'");
    assert_gives("{fn::split: [', ', 'a, b, ']}", "['a', 'b', '']");
    assert_gives("{fn::split: ['', 'aé']}", "['a', 'é']");
    assert_gives("{fn::select: [1, '${list}']}", "'b'");
    assert_gives("{fn::select: [k, '${map}']}", "1");
    assert_gives("{fn::toJSON: [0.50, 0644, a&b]}", "'[0.5,\\\"0644\\\",\\\"a\\\\u0026b\\\"]'");
    assert_gives("{fn::fromBase64: {FN::TOBASE64: héllo}}", "'héllo'");
    assert_gives("{fn::sha1: abc}", "'a9993e364706816aba3e25717850c26c9cd0d89d'");
    assert_gives("[fn::length: '${list}', fn::length: \"e\\u0301x\"]", "[2, 2]");
    assert_gives("[fn::singleOrNone: [], fn::singleOrNone: [1]]", "[null, 1]");
    assert_gives("[fn::pulumiResourceName: '${new}', fn::pulumiResourceType: '${new}']",
                 "['new', 'tf-toy:index:toy_box']");
    assert_gives("{fn::stackReference: [org/app/prod, url]}", "'https://x'");
    assert_gives("{Fn::GetAtt: [a, b]}", "{'Fn::GetAtt': ['a', 'b']}");
}

#define HELLO_SHA256 "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824"

TEST(files_and_assets_are_read_from_the_project)
{
    assert_gives("{fn::readFile: dir/note.txt}", "'hello'");
    assert_gives("{fn::filebase64: binary}", "'/w=='");
    assert_gives("{fn::filebase64sha256: dir/note.txt}",
                 "'LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ='");
    assert_gives("{fn::stringAsset: hello}", "{'" SIGNATURE_KEY "': '" SIGNATURE_ASSET
                                             "', 'text': 'hello', 'hash': '" HELLO_SHA256 "'}");
    assert_gives("{fn::select: [hash, fn::fileAsset: dir/note.txt]}", "'" HELLO_SHA256 "'");

    g_autoptr(Trial) trial = evaluate("{fn::assetArchive: {a: {fn::fileArchive: dir}}}");
    g_autoptr(Value) before = value_ref(value_get(trial->outputs, "it"));
    assert_true(special_is(before, SIGNATURE_ARCHIVE));
    scratch_write(trial->scratch, "dir/more.txt", "");
    trial_run(trial);
    assert_false(value_equal(value_get(before, "hash"), path_lookup(trial->outputs, "it.hash")));
}

TEST(an_archive_of_the_project_does_not_go_stale_with_the_state)
{
    g_autoptr(Trial) trial = evaluate("{fn::fileArchive: .}");
    scratch_write(trial->scratch, ".belay/dev.db", "written by the plan");
    assert_false(trial->program->class->is_stale(trial->program));
    scratch_write(trial->scratch, "dir/more.txt", "");
    assert_true(trial->program->class->is_stale(trial->program));
}

TEST(unknowns_flow_through_every_expression)
{
    assert_gives("a-${new.id}", "'?'");
    assert_gives("['${new.size}', '${new.arn.deep[3]}']", "[4, '?']");
    assert_gives("{fn::toJSON: {a: ['${new.arn}']}}", "'?'");
    assert_gives("{fn::select: ['${new.arn}', [1]]}", "'?'");
    assert_gives("{fn::select: [0, [1, '${new.arn}']]}", "1");
    assert_gives("{fn::length: ['${new.arn}']}", "1");
    assert_gives("{'${new.arn}': 1}", "'?'");
    assert_gives("{fn::readFile: 'later-${new.size}'}", "'?'");
}

TEST(secrets_flow_through_every_expression)
{
    assert_gives("a-${hidden}", "{'$secret': 'a-swordfish'}");
    assert_gives("${hidden}${new.id}", "{'$secret': '?'}");
    assert_gives("{fn::toBase64: '${hidden}'}", "{'$secret': 'c3dvcmRmaXNo'}");
    assert_gives("{fn::join: ['', [a, '${hidden}']]}", "{'$secret': 'aswordfish'}");
    assert_gives("{fn::select: [fn::secret: 0, '${list}']}", "{'$secret': 'a'}");
    assert_gives("{'${hidden}': 1}", "{'$secret': {'swordfish': 1}}");
    assert_gives("{fn::unsecret: '${hidden}'}", "'swordfish'");
    assert_gives("{fn::toy_find: {query: '${hidden}'}}", "{'$secret': {'found': 'swordfish'}}");
}

TEST(a_bad_value_is_reported_where_it_is_used)
{
    assert_fails("${list[5]}", "Pulumi.yaml:12:7: it: ${list[5]}: cannot read item 5 from a list");
    assert_fails("${box.size.x}", "cannot read \"x\" from a number");
    assert_fails("${alias.ar}", "did you mean \"arn\"");
    assert_fails("x-${box}", "such as ${box.id}");
    assert_fails("{fn::join: [',', [[]]]}", "fn::join: each item must be a string, not a list");
    assert_fails("{fn::select: [-1, [a]]}", "whole number");
    assert_fails("{fn::fromBase64: 'a b!'}", "not base64");
    assert_fails("{fn::readFile: nowhere}", "No such file");
    assert_fails("{fn::readFile: binary}", "fn::filebase64");
    assert_fails("{fn::readFile: '${hidden}'}", "/[secret]:");
    assert_fails("{'${list[0]}': 1, a: 2}", "occurs twice");
}

TEST(variables_cannot_grow_without_end)
{
    static const char *const growths[] = {"['${v%1$d}']", "['${v%1$d}', '${v%1$d}']"};
    static const char *const messages[] = {"nested more than", "larger than"};
    for (gsize i = 0; i < G_N_ELEMENTS(growths); i++) {
        g_autoptr(GString) program = g_string_new("variables:\n  v0: x\n");
        for (int level = 0; level < 300; level++) {
            g_string_append_printf(program, "\n  v%d: ", level + 1);
            g_string_append_printf(program, growths[i], level);
        }
        g_autoptr(Trial) trial = trial_new(program->str, NULL);
        trial_run(trial);
        assert_contains(trial_diagnostics(trial), messages[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_reference_keeps_its_type_and_others_make_text),
        cmocka_unit_test(an_unset_output_is_null_and_warns_within_text),
        cmocka_unit_test(functions_compute_what_pulumis_do),
        cmocka_unit_test(files_and_assets_are_read_from_the_project),
        cmocka_unit_test(an_archive_of_the_project_does_not_go_stale_with_the_state),
        cmocka_unit_test(unknowns_flow_through_every_expression),
        cmocka_unit_test(secrets_flow_through_every_expression),
        cmocka_unit_test(a_bad_value_is_reported_where_it_is_used),
        cmocka_unit_test(variables_cannot_grow_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
