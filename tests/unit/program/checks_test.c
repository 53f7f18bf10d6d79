#include "tests/unit/program/trial.h"

static void assert_refused(const char *program, const char *config, const char *message)
{
    g_autoptr(Trial) trial = trial_new(program, config);
    assert_false(trial_load(trial));
    assert_contains(trial_diagnostics(trial), message);
}

TEST(all_mistakes_are_reported_at_once_in_order)
{
    g_autoptr(Trial) trial = trial_new("resources:\n"
                                       "  box:\n"
                                       "    type: toy_box\n"
                                       "    properties:\n"
                                       "      lable: ${lidd.arn}\n"
                                       "      arn: ${lid.arm}\n"
                                       "      size: {fn::jion: []}\n"
                                       "    options:\n"
                                       "      protected: true\n"
                                       "      ignoreChanges: [tag.a]\n"
                                       "  lid:\n"
                                       "    type: toy_lid\n"
                                       "    propertes: {}\n"
                                       "  cup: {type: toy_cup}\n"
                                       "output: {}\n",
                                       NULL);
    assert_false(trial_load(trial));
    assert_string_equal(
        trial_diagnostics(trial),
        "Pulumi.yaml:7:7: toy_box has no property \"lable\"; did you mean \"label\"?\n"
        "Pulumi.yaml:7:14: there is no resource, variable or config \"lidd\"; did you mean "
        "\"lid\"?\n"
        "Pulumi.yaml:8:7: arn of toy_box is an output, and cannot be set\n"
        "Pulumi.yaml:8:12: lid (toy_lid) has no output \"arm\"; did you mean \"arn\"?\n"
        "Pulumi.yaml:9:14: unknown function \"fn::jion\"; did you mean \"fn::join\"?\n"
        "Pulumi.yaml:11:7: a resource has no option \"protected\"; did you mean \"protect\"?\n"
        "Pulumi.yaml:12:23: toy_box has no property \"tag\"; did you mean \"tags\"?\n"
        "Pulumi.yaml:13:3: toy_lid needs the property \"box\"\n"
        "Pulumi.yaml:15:5: unknown key \"propertes\"; did you mean \"properties\"?\n"
        "Pulumi.yaml:16:15: unknown type tf-toy:index:toy_cup\n"
        "Pulumi.yaml:17:1: unknown key \"output\"; did you mean \"outputs\"?\n");
}

TEST(malformed_declarations_are_explained)
{
    static const char *const cases[][2] = {
        {"resources: [a]", "resources must be a map, not a list"},
        {"resources: {a: 1}", "a must be a map"},
        {"resources: {a: {}}", "a needs a type"},
        {"resources: {a: {type: ''}}", "is not a name such as"},
        {"resources: {a: {type: 'pulumi:pulumi:Stack'}}", "unknown type"},
        {"resources: {a: {type: toy_box, properties: [x]}}", "properties must be a map"},
        {"resources: {a: {type: toy_box, get: {}}}", "get needs an id"},
        {"resources: {a: {type: toy_box, key: x}}", "key needs forEach"},
        {"resources: {a: {type: toy_box, defaultProvider: true}}", "is for a provider"},
        {"resources: {a: {type: toy_box, options: {protect: yes}}}", "must be true or false"},
        {"resources: {a: {type: toy_box, options: {dependsOn: [b]}}}", "written as ${name}"},
        {"resources: {a: {type: toy_box, options: {ignoreChanges: ['size[']}}}", "not a path"},
        {"resources: {a: {type: toy_box, options: {customTimeouts: {create: 5}}}}", "a duration"},
        {"resources: {a: {type: toy_box, options: {aliases: [nam: b]}}}", "did you mean \"name\""},
        {"variables: {a: 1}\nresources: {a: {type: toy_box}}", "already used on line 3"},
        {"variables: {pulumi: 1}", "reserved"},
        {"variables: {a: '${b'}", "is not closed"},
        {"variables: {a: '${HOME}'}", "write $${"},
        {"variables: {a: '${each.key}'}", "needs forEach"},
        {"variables: {a: '${pulumi.stak}'}", "did you mean \"stack\""},
        {"variables: {a: {size: 1}, b: '${a.sise}'}", "did you mean \"size\""},
        {"variables: {a: {fn::join: [x]}}", "[separator, list]"},
        {"variables: {a: {fn::invoke: , function: toy_find}}", "check the indentation"},
        {"variables: {a: {fn::toy_find: {}}, b: '${a.fund}'}", "did you mean \"found\""},
        {"variables: {a: {fn::invoke: {function: toy_find, return: fund}}}", "no output \"fund\""},
        {"components: {A: {}}", "not supported yet"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

TEST(config_is_checked_against_its_declaration)
{
    assert_refused("config: {n: {type: integer}}", NULL, "config set n`");
    assert_refused("config: {n: {type: integer}}", "config: {test:n: 1.5}",
                   "Pulumi.dev.yaml:1:18: config n must be an integer, not 1.5");
    assert_refused("config: {n: {type: List<Number>}}", "config: {n: [1, x]}", "item 1 must be");
    assert_refused("config: {n: {type: strng, default: a}}", NULL, "did you mean \"string\"");
    assert_refused("config: {n: {type: integer, secret: true}}", "config: {n: abc}",
                   "not [secret]");
    assert_refused("config: {n: {type: string}}", "config: {n: {secure: x}}", "no encryptionsalt");
    assert_refused("resources: {a: {type: toy_box}}", "config: {tf-toy:regoin: x}",
                   "did you mean \"region\"");
}

TEST(config_that_misses_its_mark_is_warned_of)
{
    g_autoptr(Trial) trial =
        trial_new("config: {cidr: {default: a}}\nresources: {a: {type: toy_box}}",
                  "config: {cidrr: b, toy:region: c}");
    assert_true(trial_load(trial));
    assert_contains(trial_diagnostics(trial), "does not use config cidrr; did you mean \"cidr\"?");
    assert_contains(trial_diagnostics(trial), "did you mean \"tf-toy:region\"?");
}

#define LOOP_START                                           \
    "variables:\n"                                           \
    "  link: ${box.arn}\n"                                   \
    "resources:\n"                                           \
    "  lid: {type: toy_lid, properties: {box: '${link}'}}\n" \
    "  box:\n"                                               \
    "    type: toy_box\n"

#define LOOP_PATCH                  \
    "  box-patch:\n"                \
    "    type: belay:index:Patch\n" \
    "    properties:\n"             \
    "      target: ${box}\n"        \
    "      set:\n"                  \
    "        tags:\n"               \
    "          lid: ${lid.arn}\n"

TEST(a_cycle_is_shown_whole_with_a_patch_that_breaks_it)
{
    assert_refused(LOOP_START "    properties: {tags: {lid: '${lid.arn}'}}\n", NULL,
                   "there is a dependency cycle:\n"
                   "  link uses box (Pulumi.yaml:4)\n"
                   "  box.tags.lid uses lid (Pulumi.yaml:9)\n"
                   "  lid.box uses link (Pulumi.yaml:6)\n"
                   "To break it, take tags out of box, and add this to resources:\n" LOOP_PATCH);

    g_autoptr(Trial) trial = trial_new(LOOP_START LOOP_PATCH, NULL);
    trial_run(trial);
    assert_value(value_get(trial_goal(trial, "box-patch")->inputs, "set"),
                 "{'tags': {'lid': 'arn:lid'}}");
}

TEST(no_patch_is_offered_where_none_would_help)
{
    g_autoptr(Trial) trial = trial_new(LOOP_START "    options: {dependsOn: ['${lid}']}\n", NULL);
    assert_false(trial_load(trial));
    assert_contains(trial_diagnostics(trial), "box.options.dependsOn[0] uses lid");
    assert_lacks(trial_diagnostics(trial), "Patch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_mistakes_are_reported_at_once_in_order),
        cmocka_unit_test(malformed_declarations_are_explained),
        cmocka_unit_test(config_is_checked_against_its_declaration),
        cmocka_unit_test(config_that_misses_its_mark_is_warned_of),
        cmocka_unit_test(a_cycle_is_shown_whole_with_a_patch_that_breaks_it),
        cmocka_unit_test(no_patch_is_offered_where_none_would_help),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
