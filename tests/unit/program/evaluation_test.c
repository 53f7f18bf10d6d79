#include "tests/unit/program/trial.h"

#include "resource/urn.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

TEST(a_resource_registers_as_soon_as_what_it_uses_is_answered)
{
    g_autoptr(Trial) trial = trial_new("resources:\n"
                                       "  lid: {type: toy_lid, properties: {box: '${box.arn}'}}\n"
                                       "  slow: {type: toy_box}\n"
                                       "  box: {type: toy_box, properties: {label: null}}\n",
                                       NULL);
    trial_start(trial);
    assert_null(trial_goal(trial, "lid"));
    assert_string_equal(trial_goal(trial, "box")->type, "tf-toy:index:toy_box");
    assert_value(trial_goal(trial, "box")->inputs, "{}");
    trial_answer(trial, "box");
    assert_value(trial_goal(trial, "lid")->inputs, "{'box': 'arn:box'}");
    trial_answer(trial, "lid");
    assert_false(trial->finished);

    trial_run(trial);
    assert_true(trial->complete);
}

TEST(a_failure_leaves_out_its_dependents_and_no_more)
{
    g_autoptr(Trial) trial =
        trial_new("variables: {v: '${bad.arn}', list: []}\n"
                  "resources:\n"
                  "  bad: {type: toy_box}\n"
                  "  lid: {type: toy_lid, properties: {box: '${v}'}}\n"
                  "  wrong: {type: toy_lid, properties: {box: '${list[0]}'}}\n"
                  "  after: {type: toy_box, options: {dependsOn: '${wrong}'}}\n"
                  "  fine: {type: toy_box}\n",
                  NULL);
    trial_run(trial);
    assert_false(trial->complete);
    assert_int_equal(g_hash_table_size(trial->goals), 2);
    assert_non_null(trial_goal(trial, "fine"));
    assert_int_equal(trial->monitor.diagnostics->len, 1);
}

TEST(origins_see_through_variables_invokes_and_config)
{
    g_autoptr(Trial) trial = trial_new("variables:\n"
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
    trial_run(trial);
    assert_string_equal(trial_origin(trial, "it", "label"),
                        "13: a.tags.k net.cidr=\"ten\"@Pulumi.dev.yaml:3");
    assert_string_equal(trial_origin(trial, "it", "peer"), "14: a.*");
    assert_string_equal(trial_origin(trial, "it", "tags"), "15:");
    assert_string_equal(trial_origin(trial, "it", "tags.list[1]"), "16: c.id toy_find()");
    assert_string_equal(trial_origin(trial, "it", "options.replacementTrigger"),
                        "17: net.mask=8@Pulumi.dev.yaml:4");
    assert_string_equal(trial_names(trial, trial_goal(trial, "it")->dependencies), "a,c");
    assert_string_equal(trial->invocations->str, "tf-toy:index:toy_find(c)");
}

TEST(options_reach_the_goal)
{
    g_autoptr(Trial) trial = trial_new("", NULL);
    scratch_write(trial->scratch, "Main.yaml",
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
    trial_run(trial);
    assert_value(trial_goal(trial, "a")->read_id, "'007'");
    assert_value(trial_goal(trial, "other")->inputs, "{'size': 2}");

    const Goal *goal = trial_goal(trial, "it");
    assert_string_equal(goal->position.file, "Main.yaml");
    assert_string_equal(urn_name(goal->parent), "a");
    assert_string_equal(urn_name(goal->provider), "toys");
    assert_string_equal(trial_names(trial, goal->dependencies), "other");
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
    g_autoptr(Trial) trial =
        trial_new("config:\n"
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
    trial_run(trial);
    assert_value(trial->outputs, "{'all': [3, 1.5, '123456789012', [true], {'$secret': 42},"
                                 " 'dev.example', 'north']}");
}

TEST(a_default_provider_gets_its_packages_config_unless_disabled)
{
    g_autoptr(Trial) trial = trial_new("config: {tf-toy:token: {secret: true, value: open-sesame}}",
                                       "config: {tf-toy:region: north, belay:theme: light,\n"
                                       "         pulumi:disable-default-providers: [tf-aws]}");
    assert_true(trial_load(trial));
    const ProgramClass *class = trial->program->class;
    g_autoptr(Value) toy = class->provider_config(trial->program, "tf-toy", NULL);
    g_autoptr(Value) builtin = class->provider_config(trial->program, "belay", NULL);
    assert_value(toy, "{'region': 'north', 'token': {'$secret': 'open-sesame'}}");
    assert_value(builtin, "{}");

    g_autoptr(GError) error = NULL;
    assert_null(class->provider_config(trial->program, "tf-aws", &error));
    assert_contains(error->message, "forbids the default provider of tf-aws");
}

static gboolean is_stale(const Trial *trial)
{
    return trial->program->class->is_stale(trial->program);
}

TEST(a_program_is_stale_when_a_file_that_it_rests_on_changes)
{
    static const char *const files[] = {"Pulumi.yaml", "Pulumi.dev.yaml", "Main.yaml", "read.txt"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Trial) trial = trial_new("outputs: {a: {fn::readFile: read.txt}}", NULL);
        scratch_write(trial->scratch, "read.txt", "one");
        trial_run(trial);
        g_autofree char *before = trial->program->class->fingerprint(trial->program);
        assert_false(is_stale(trial));

        scratch_write(trial->scratch, files[i],
                      i == 0 ? "name: test\nruntime: yaml" : "config: {}");
        assert_true(is_stale(trial));
        assert_true(trial_load(trial));
        trial_run(trial);
        g_autofree char *after = trial->program->class->fingerprint(trial->program);
        assert_false(is_stale(trial));
        assert_string_not_equal(before, after);
    }
}

TEST(a_file_that_a_resource_makes_is_no_source)
{
    g_autoptr(Trial) trial =
        trial_new("resources: {f: {type: 'belay:local:File', properties: {path: o}}}\n"
                  "outputs: {a: {fn::readFile: '${f.path}'}}",
                  NULL);
    scratch_write(trial->scratch, "o", "one");
    trial_run(trial);
    assert_value(trial->outputs, "{'a': 'one'}");
    scratch_write(trial->scratch, "o", "two");
    assert_false(is_stale(trial));
}

TEST(a_very_long_chain_needs_no_deep_stack)
{
#ifdef __SANITIZE_ADDRESS__
    /* GLib abandons its table of interned strings each time that it outgrows it. */
    __lsan_disable();
#endif
    enum {
        LENGTH = 20000
    };
    g_autoptr(GString) program = g_string_new("outputs: {end: '${r0.size}'}\nresources:\n");
    for (int i = 0; i < LENGTH; i++)
        g_string_append_printf(
            program, "  r%d: {type: toy_box, properties: {size: '${r%d.size}'}}\n", i, i + 1);
    g_string_append_printf(program, "  r%d: {type: toy_box, properties: {size: 7}}\n", LENGTH);
    g_autoptr(Trial) trial = trial_new(program->str, NULL);
    trial_run(trial);
    assert_value(trial->outputs, "{'end': 7}");
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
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
