#include "tests/unit/program/trial.h"

TEST(instances_are_named_by_key)
{
    g_autoptr(Trial) trial = trial_new(
        "resources:\n"
        "  m: {type: toy_box, forEach: {a: 1, b: '${new.arn}'}, properties: {size: "
        "'${each.value}'}}\n"
        "  l: {type: toy_box, forEach: [x, y.z], properties: {label: "
        "'${each.key}=${each.value}'}}\n"
        "  o: {type: toy_box, forEach: [{n: p, s: 5}], key: '${each.value.n}',\n"
        "      properties: {label: '${each.key}', size: '${each.value.s}'}}\n"
        "  none: {type: toy_box, forEach: []}\n"
        "  new: {type: toy_box}\n"
        "outputs: {one: '${l[\"y.z\"].arn}', count: {fn::length: '${m}'}, none: '${none}'}",
        NULL);
    trial_run(trial);
    assert_value(trial_goal(trial, "m[a]")->inputs, "{'size': 1}");
    assert_value(trial_goal(trial, "m[b]")->inputs, "{'size': '?'}");
    assert_value(trial_goal(trial, "l[x]")->inputs, "{'label': 'x=x'}");
    assert_value(trial_goal(trial, "o[p]")->inputs, "{'label': 'p', 'size': 5}");
    assert_value(trial->outputs, "{'one': 'arn:l[y.z]', 'count': 2, 'none': {}}");
    assert_string_equal(trial_names(trial, trial_goal(trial, "m[a]")->dependencies), "");
    assert_string_equal(trial_origin(trial, "m[b]", "size"), "4: new.arn");
}

TEST(each_instance_depends_on_its_own_counterpart)
{
    g_autoptr(Trial) trial = trial_new(
        "resources:\n"
        "  box: {type: toy_box, forEach: '${sizes}', properties: {size: '${each.value}'}}\n"
        "  lid: {type: toy_lid, forEach: '${box}', properties: {box: '${each.value.arn}'}}\n"
        "  tag: {type: toy_lid, forEach: [b], properties: {box: {fn::select: ['${each.key}', "
        "'${box}']}}}\n"
        "  all: {type: toy_box, options: {dependsOn: ['${lid}']}}\n",
        "config:\n  sizes:\n    a: 1\n    b: 2\n");
    trial_run(trial);
    assert_string_equal(trial_origin(trial, "box[b]", "size"), "4: sizes.b=2@Pulumi.dev.yaml:4");
    assert_string_equal(trial_origin(trial, "lid[b]", "box"), "5: box[b].arn");
    assert_string_equal(trial_names(trial, trial_goal(trial, "lid[b]")->dependencies), "box[b]");
    assert_string_equal(trial_names(trial, trial_goal(trial, "tag[b]")->dependencies), "box[b]");
    assert_string_equal(trial_names(trial, trial_goal(trial, "all")->dependencies),
                        "lid[a],lid[b]");
}

TEST(a_large_map_keeps_the_line_of_each_key)
{
    g_autoptr(GString) config = g_string_new("config:\n  sizes:\n");
    g_autoptr(GString) program = g_string_new("resources: {box: {type: toy_box, forEach: "
                                              "'${sizes}', properties: {size: '${each.value}'}}}\n"
                                              "outputs: {last: '${names.k39.deep}'}\n"
                                              "variables:\n  names:\n");
    for (int i = 0; i < 40; i++) {
        g_string_append_printf(config, "    k%d: %d\n", i, i);
        g_string_append_printf(program, "    k%d: {deep: %d}\n", i, i);
    }
    g_autoptr(Trial) trial = trial_new(program->str, config->str);
    trial_run(trial);
    assert_string_equal(trial_origin(trial, "box[k30]", "size"),
                        "3: sizes.k30=30@Pulumi.dev.yaml:33");
    assert_value(trial->outputs, "{'last': 39}");
}

TEST(a_reference_to_one_instance_waits_for_no_other)
{
    g_autoptr(Trial) trial =
        trial_new("resources:\n"
                  "  lid: {type: toy_lid, properties: {box: '${box[\"b\"].arn}'}}\n"
                  "  box: {type: toy_box, forEach: [a, b]}\n",
                  NULL);
    trial_start(trial);
    assert_null(trial_goal(trial, "lid"));
    trial_answer(trial, "box[b]");
    assert_value(trial_goal(trial, "lid")->inputs, "{'box': 'arn:box[b]'}");
}

TEST(each_instance_invokes_for_itself_once)
{
    g_autoptr(Trial) trial = trial_new("resources:\n"
                                       "  box:\n"
                                       "    type: toy_box\n"
                                       "    forEach: [a, b]\n"
                                       "    properties:\n"
                                       "      label:\n"
                                       "        fn::invoke:\n"
                                       "          function: toy_find\n"
                                       "          arguments: {query: '${each.key}'}\n"
                                       "          return: found\n",
                                       NULL);
    trial_run(trial);
    assert_value(trial_goal(trial, "box[b]")->inputs, "{'label': 'b'}");
    assert_string_equal(trial->invocations->str, "tf-toy:index:toy_find()tf-toy:index:toy_find()");
}

TEST(keys_must_be_known_plain_and_distinct)
{
    static const char *const cases[][2] = {
        {"'${new.arn}'", "must be known before anything runs"},
        {"['${new.arn}']", "must be known before anything runs"},
        {"[fn::secret: a]", "cannot be secret"},
        {"{fn::secret: {a: 1}}", "cannot be secret"},
        {"[a, a]", "\"a\" occurs twice"},
        {"[{n: 1}]", "needs a key"},
        {"3", "must be a map or a list"},
        {"[other]", "has no instance \"a\""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *program = g_strdup_printf("outputs: {a: '${box.a.id}'}\n"
                                                   "resources:\n"
                                                   "  new: {type: toy_box}\n"
                                                   "  box: {type: toy_box, forEach: %s}",
                                                   cases[i][0]);
        g_autoptr(Trial) trial = trial_new(program, NULL);
        trial_run(trial);
        assert_false(trial->complete);
        assert_contains(trial_diagnostics(trial), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_are_named_by_key),
        cmocka_unit_test(each_instance_depends_on_its_own_counterpart),
        cmocka_unit_test(a_large_map_keeps_the_line_of_each_key),
        cmocka_unit_test(a_reference_to_one_instance_waits_for_no_other),
        cmocka_unit_test(each_instance_invokes_for_itself_once),
        cmocka_unit_test(keys_must_be_known_plain_and_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
