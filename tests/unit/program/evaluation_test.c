#include "tests/unit/program/rig.h"

#include "resource/urn.h"

TEST(a_resource_registers_as_soon_as_what_it_uses_is_answered)
{
    g_autoptr(Rig) rig = rig_new("resources:\n"
                                 "  lid: {type: toy_lid, properties: {box: '${box.arn}'}}\n"
                                 "  slow: {type: toy_box}\n"
                                 "  box: {type: toy_box, properties: {label: null}}\n",
                                 NULL);
    rig_start(rig);
    assert_null(rig_goal(rig, "lid"));
    assert_string_equal(rig_goal(rig, "box")->type, "tf-toy:index:toy_box");
    assert_value(rig_goal(rig, "box")->inputs, "{}");
    rig_answer(rig, "box");
    assert_value(rig_goal(rig, "lid")->inputs, "{'box': 'arn:box'}");
    rig_answer(rig, "lid");
    assert_false(rig->finished);

    rig_run(rig);
    assert_true(rig->complete);
}

TEST(a_failure_leaves_out_its_dependents_and_no_more)
{
    g_autoptr(Rig) rig = rig_new("variables: {v: '${bad.arn}', list: []}\n"
                                 "resources:\n"
                                 "  bad: {type: toy_box}\n"
                                 "  lid: {type: toy_lid, properties: {box: '${v}'}}\n"
                                 "  wrong: {type: toy_lid, properties: {box: '${list[0]}'}}\n"
                                 "  after: {type: toy_box, options: {dependsOn: '${wrong}'}}\n"
                                 "  fine: {type: toy_box}\n",
                                 NULL);
    rig_run(rig);
    assert_false(rig->complete);
    assert_int_equal(g_hash_table_size(rig->goals), 2);
    assert_non_null(rig_goal(rig, "fine"));
    assert_int_equal(rig->monitor.diagnostics->len, 1);
}

TEST(origins_see_through_variables_invokes_and_config)
{
    g_autoptr(Rig) rig = rig_new("variables:\n"
                                 "  both: {x: '${a.tags.k}', y: '${b.arn}'}\n"
                                 "  lookup: {fn::toy_find: {query: '${c.id}'}}\n"
                                 "resources:\n"
                                 "  a: {type: toy_box, properties: {tags: {k: v}}}\n"
                                 "  b: {type: toy_box}\n"
                                 "  c: {type: toy_box}\n"
                                 "  it:\n"
                                 "    type: toy_box\n"
                                 "    properties:\n"
                                 "      label: ${both.x}-${net.cidr}\n"
                                 "      peer: ${a}\n"
                                 "      tags:\n"
                                 "        list: [1, '${lookup.found}']\n"
                                 "    options: {replacementTrigger: '${net.mask}'}\n",
                                 "config:\n  test:net:\n    cidr: ten\n    mask: 8\n");
    rig_run(rig);
    assert_string_equal(rig_origin(rig, "it", "label"),
                        "13: a.tags.k net.cidr=\"ten\"@Pulumi.dev.yaml:3");
    assert_string_equal(rig_origin(rig, "it", "peer"), "14: a.*");
    assert_string_equal(rig_origin(rig, "it", "tags"), "15:");
    assert_string_equal(rig_origin(rig, "it", "tags.list[1]"), "16: c.id");
    assert_string_equal(rig_origin(rig, "it", "options.replacementTrigger"),
                        "17: net.mask=8@Pulumi.dev.yaml:4");
    assert_string_equal(rig_names(rig, rig_goal(rig, "it")->dependencies), "a,c");
    assert_string_equal(rig->invocations->str, "tf-toy:index:toy_find(c)");
}

TEST(options_reach_the_goal)
{
    g_autoptr(Rig) rig = rig_new("", NULL);
    scratch_write(rig->scratch, "Main.yaml",
                  "variables: {common: {size: 2}}\n"
                  "resources:\n"
                  "  toys: {type: 'pulumi:providers:tf-toy', defaultProvider: true}\n"
                  "  a: {type: toy_box, get: {id: 007}}\n"
                  "  b: {type: toy_box, name: other, properties: '${common}'}\n"
                  "  it:\n"
                  "    type: toy_box\n"
                  "    options:\n"
                  "      parent: ${a}\n"
                  "      dependsOn: ['${b}', '${b}']\n"
                  "      protect: true\n"
                  "      deleteBeforeReplace: false\n"
                  "      ignoreChanges: ['tags[*]']\n"
                  "      import: box-1\n"
                  "      customTimeouts: {create: 1h30m, delete: 1.5s}\n"
                  "      aliases: [old, {type: toy_lid, noParent: true}]\n");
    rig_run(rig);
    assert_value(rig_goal(rig, "a")->read_id, "'007'");
    assert_value(rig_goal(rig, "other")->inputs, "{'size': 2}");

    const Goal *goal = rig_goal(rig, "it");
    assert_string_equal(goal->position.file, "Main.yaml");
    assert_string_equal(urn_name(goal->parent), "a");
    assert_string_equal(urn_name(goal->provider), "toys");
    assert_string_equal(rig_names(rig, goal->dependencies), "other");
    assert_int_equal(goal->protect, CHOICE_YES);
    assert_int_equal(goal->delete_before_replace, CHOICE_NO);
    assert_int_equal(goal->retain_on_delete, CHOICE_UNSET);
    assert_string_equal(goal->options.ignore_changes->pdata[0], "tags[*]");
    assert_string_equal(goal->options.import_id, "box-1");
    assert_true(goal->options.timeouts.create == 5400 && goal->options.timeouts.delete == 1.5);
    assert_string_equal(g_array_index(goal->aliases, Alias, 0).name, "old");
    assert_string_equal(g_array_index(goal->aliases, Alias, 1).type, "tf-toy:index:toy_lid");
}

TEST(config_is_read_as_its_declared_type)
{
    g_autoptr(Rig) rig = rig_new("config:\n"
                                 "  count: 2\n"
                                 "  ratio: {type: number}\n"
                                 "  account: {type: string}\n"
                                 "  flags: {type: array, items: {type: boolean}}\n"
                                 "  pin: {type: integer, secret: true}\n"
                                 "  site: {default: '${pulumi.stack}.example'}\n"
                                 "outputs:\n"
                                 "  all: ['${count}', '${ratio}', '${test:account}', '${flags}',\n"
                                 "        '${pin}', '${site}', '${tf-toy:region}']\n",
                                 "config: {count: '3', ratio: 1.50, account: 123456789012,\n"
                                 "         flags: '[true]', pin: '42', tf-toy:region: north}");
    rig_run(rig);
    assert_value(rig->outputs, "{'all': [3, 1.5, '123456789012', [true], {'$secret': 42},"
                               " 'dev.example', 'north']}");
}

TEST(a_default_provider_gets_its_packages_config_unless_disabled)
{
    g_autoptr(Rig) rig = rig_new("config: {tf-toy:token: {secret: true, value: open-sesame}}",
                                 "config: {tf-toy:region: north, belay:theme: light,\n"
                                 "         pulumi:disable-default-providers: [tf-aws]}");
    assert_true(rig_load(rig));
    const ProgramClass *class = rig->program->class;
    g_autoptr(Value) toy = class->provider_config(rig->program, "tf-toy", NULL);
    g_autoptr(Value) builtin = class->provider_config(rig->program, "belay", NULL);
    assert_value(toy, "{'region': 'north', 'token': {'$secret': 'open-sesame'}}");
    assert_value(builtin, "{}");

    g_autoptr(GError) error = NULL;
    assert_null(class->provider_config(rig->program, "tf-aws", &error));
    assert_contains(error->message, "forbids the default provider of tf-aws");
}

static gboolean is_stale(const Rig *rig)
{
    return rig->program->class->is_stale(rig->program);
}

TEST(a_program_is_stale_when_a_file_that_it_rests_on_changes)
{
    static const char *const files[] = {"Pulumi.yaml", "Pulumi.dev.yaml", "Main.yaml", "read.txt"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Rig) rig = rig_new("outputs: {a: {fn::readFile: read.txt}}", NULL);
        scratch_write(rig->scratch, "read.txt", "one");
        rig_run(rig);
        g_autofree char *before = rig->program->class->fingerprint(rig->program);
        assert_false(is_stale(rig));

        scratch_write(rig->scratch, files[i], i == 0 ? "name: test\nruntime: yaml" : "config: {}");
        assert_true(is_stale(rig));
        assert_true(rig_load(rig));
        rig_run(rig);
        g_autofree char *after = rig->program->class->fingerprint(rig->program);
        assert_false(is_stale(rig));
        assert_string_not_equal(before, after);
    }
}

TEST(a_file_that_a_resource_makes_is_no_source)
{
    g_autoptr(Rig) rig =
        rig_new("resources: {f: {type: 'belay:local:File', properties: {path: o}}}\n"
                "outputs: {a: {fn::readFile: '${f.path}'}}",
                NULL);
    scratch_write(rig->scratch, "o", "one");
    rig_run(rig);
    assert_value(rig->outputs, "{'a': 'one'}");
    scratch_write(rig->scratch, "o", "two");
    assert_false(is_stale(rig));
}

TEST(a_very_long_chain_needs_no_deep_stack)
{
    enum {
        LENGTH = 20000
    };
    g_autoptr(GString) program = g_string_new("outputs: {end: '${r0.size}'}\nresources:\n");
    for (int i = 0; i < LENGTH; i++)
        g_string_append_printf(
            program, "  r%d: {type: toy_box, properties: {size: '${r%d.size}'}}\n", i, i + 1);
    g_string_append_printf(program, "  r%d: {type: toy_box, properties: {size: 7}}\n", LENGTH);
    g_autoptr(Rig) rig = rig_new(program->str, NULL);
    rig_run(rig);
    assert_value(rig->outputs, "{'end': 7}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resource_registers_as_soon_as_what_it_uses_is_answered),
        cmocka_unit_test(a_failure_leaves_out_its_dependents_and_no_more),
        cmocka_unit_test(origins_see_through_variables_invokes_and_config),
        cmocka_unit_test(options_reach_the_goal),
        cmocka_unit_test(config_is_read_as_its_declared_type),
        cmocka_unit_test(a_default_provider_gets_its_packages_config_unless_disabled),
        cmocka_unit_test(a_program_is_stale_when_a_file_that_it_rests_on_changes),
        cmocka_unit_test(a_file_that_a_resource_makes_is_no_source),
        cmocka_unit_test(a_very_long_chain_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
