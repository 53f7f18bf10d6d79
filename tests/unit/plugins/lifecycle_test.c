#include "base/error.h"
#include "base/path.h"
#include "base/value_json.h"
#include "tests/unit/plugins/plugin_rig.h"

#include <glib/gstdio.h>

#define FILE_INPUTS "{'filename': 'note.txt', 'content': 'one'}"

TEST(a_file_is_created_kept_replaced_and_deleted)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-local", "{}");
    plugin_use(rig, "local_file");
    g_auto(Object) file = plugin_apply(rig, NULL, FILE_INPUTS);
    g_autofree char *content = scratch_read(rig->directory, "note.txt");
    assert_string_equal(content, "one");
    assert_value(file.inputs, FILE_INPUTS);
    assert_value(value_get(file.outputs, "file_permission"), "'0777'");

    g_auto(Object) live = plugin_read(rig, &file);
    assert_true(object_identical(&live, &file));
    assert_string_equal(plugin_verdict(rig, &live, FILE_INPUTS), "same");
    assert_string_equal(plugin_verdict(rig, &live, "{'filename': 'note.txt', 'content': '?'}"),
                        "replace content");

    plugin_delete(rig, &file);
    assert_null(scratch_read(rig->directory, "note.txt"));
    g_auto(Object) gone = plugin_read(rig, &file);
    assert_null(gone.id);
}

TEST(a_change_leaves_out_what_merely_becomes_unknown)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-local", "{}");
    plugin_use(rig, "local_file");
    g_auto(Object) file = plugin_apply(rig, NULL, FILE_INPUTS);
    g_auto(Proposal) proposal = plugin_plan(rig, &file, "{'filename': 'note.txt', 'content': 2}");
    assert_value(value_get(proposal.outputs, "content_md5"), "'?'");
    assert_value(proposal.before, "{'filename': 'note.txt', 'content': 'one', "
                                  "'directory_permission': '0777', 'file_permission': '0777'}");
    assert_value(proposal.after, "{'filename': 'note.txt', 'content': '2', "
                                 "'directory_permission': '0777', 'file_permission': '0777'}");
}

TEST(ignored_paths_are_held_at_their_live_values)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_id");
    g_auto(Object) id =
        plugin_apply(rig, NULL, "{'byte_length': 4, 'keepers': {'a': '1', 'b': '1'}}");
    plugin_edit(&id.outputs, "keepers", "{'a': 'drifted', 'b': '1'}");
    const char *const paths[] = {"keepers.b", "keepers.a", "*"};

    for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GPtrArray) ignored = g_ptr_array_new();
        g_ptr_array_add(ignored, (gpointer)paths[i]);
        PlanRequest request = {.old = &id, .inputs = id.inputs, .ignore_changes = ignored};
        g_auto(Proposal) proposal = {0};
        assert_true(
            rig->provider->class->plan(rig->provider, &rig->call, &request, &proposal, NULL));
        assert_int_equal(proposal.changed, i == 0);
    }
}

TEST(sensitive_attributes_and_secret_inputs_are_secret_outputs)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_password");
    g_auto(Object) password = plugin_apply(
        rig, NULL, "{'length': 12, 'keepers': {'a': {'$secret': 'hush'}, 'b': 'open'}}");
    g_auto(Object) live = plugin_read(rig, &password);
    assert_true(object_identical(&live, &password));
    assert_true(value_is_secret(value_get(live.outputs, "result")));
    assert_false(value_is_secret(value_get(live.outputs, "length")));
    assert_value(value_get(live.outputs, "keepers"), "{'a': {'$secret': 'hush'}, 'b': 'open'}");
}

TEST(a_lone_block_is_an_object_however_it_is_written)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-tls", "{}");
    plugin_use(rig, "tls_private_key");
    g_auto(Object) key = plugin_apply(rig, NULL, "{'algorithm': 'ED25519'}");
    assert_string_equal(plugin_verdict(rig, &key, "{'algorithm': 'ED25519'}"), "same");

    g_autofree char *pem = value_dump(value_get(key.outputs, "private_key_pem"));
    g_autofree char *lone =
        g_strdup_printf("{'private_key_pem': %s, 'subject': {'common_name': 'a'}}", pem);
    g_autofree char *listed =
        g_strdup_printf("{'private_key_pem': %s, 'subject': [{'common_name': 'a'}]}", pem);
    plugin_use(rig, "tls_cert_request");
    g_auto(Object) request = plugin_apply(rig, NULL, lone);
    assert_true(value_is_secret(value_get(request.inputs, "private_key_pem")));
    assert_string_equal(plugin_verdict(rig, &request, listed), "same");
}

TEST(mistakes_are_reported_together_under_their_paths)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    g_auto(Proposal) proposal = {0};
    g_autoptr(GError) error = NULL;
    assert_false(plugin_try_plan(rig, NULL, "{'lenght': 4, 'keepers': {'a': []}, 'result': 'x'}",
                                 &proposal, &error));
    assert_contains(error->message, "keepers.a: expected a string, not a list");
    assert_contains(rig->complaints->str, "error lenght: no such property; did you "
                                          "mean \"length\"?");
    assert_contains(rig->complaints->str, "error length: this property is required");
    assert_contains(rig->complaints->str, "error result: the provider computes");
}

TEST(the_provider_validates_and_warns)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    g_auto(Proposal) deprecated = plugin_plan(rig, NULL, "{'length': '4', 'number': 'true'}");
    assert_contains(rig->complaints->str, "warning number: Attribute Deprecated");

    g_auto(Proposal) proposal = {0};
    assert_false(plugin_try_plan(rig, NULL, "{'length': 0}", &proposal, NULL));
    assert_contains(rig->complaints->str, "error length: Invalid Attribute Value");
}

TEST(a_failed_create_leaves_no_object)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-local", "{}");
    plugin_use(rig, "local_file");
    scratch_write(rig->directory, "plain", "");
    g_auto(Object) file = {0};
    g_autoptr(GError) error = NULL;
    assert_false(
        plugin_try_apply(rig, NULL, "{'filename': 'plain/x', 'content': ''}", &file, &error));
    assert_int_equal(error->code, BELAY_ERROR_FAILED);
    assert_contains(error->message, "not a directory");
    assert_null(file.id);
}

TEST(an_import_reads_the_whole_object)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_integer");
    g_auto(Object) imported = plugin_read(rig, &(Object){.id = "7,1,9007199254740993"});
    assert_string_equal(imported.id, "7");
    assert_int_equal(value_int(value_get(imported.outputs, "max")), 9007199254740993);
    assert_string_equal(plugin_verdict(rig, &imported, "{'min': 1, 'max': 9007199254740993}"),
                        "same");
}

TEST(a_data_source_is_a_function)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-local", "{}");
    scratch_write(rig->directory, "key", "open sesame");
    plugin_use(rig, "local_sensitive_file");
    g_autoptr(Value) arguments = test_value("{'filename': 'key'}");
    g_autoptr(Value) result =
        rig->provider->class->invoke(rig->provider, &rig->call, arguments, NULL);
    assert_value(value_get(result, "content"), "{'$secret': 'open sesame'}");
}

TEST(a_state_of_an_older_schema_is_upgraded)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    g_auto(Object) old = plugin_apply(rig, NULL, "{'length': 4}");
    plugin_edit(&old.outputs, "numeric", NULL);
    plugin_edit(&old.private_state, "schema", "1");
    plugin_edit(&old.private_state, "version", "'3.1.0'");

    g_auto(Object) live = plugin_read(rig, &old);
    assert_value(value_get(live.outputs, "numeric"), "true");
    assert_value(value_get(live.private_state, "schema"), "2");
    assert_string_equal(plugin_verdict(rig, &old, "{'length': 4}"), "same");
}

TEST(a_state_of_a_newer_schema_is_refused)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    g_auto(Object) old = plugin_apply(rig, NULL, "{'length': 4}");
    plugin_edit(&old.private_state, "schema", "9");
    plugin_edit(&old.private_state, "version", "'9.0.0'");
    g_auto(Proposal) proposal = {0};
    g_autoptr(GError) error = NULL;
    assert_false(plugin_try_plan(rig, &old, "{'length': 4}", &proposal, &error));
    assert_contains(error->message, "written by version 9.0.0");
}

TEST(large_values_pass_both_ways)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-local", "{}");
    plugin_use(rig, "local_file");
    g_autofree char *content = g_strnfill(5 << 20, 'x');
    g_autofree char *inputs = g_strdup_printf("{'filename': 'big', 'content': '%s'}", content);
    g_auto(Object) file = plugin_apply(rig, NULL, inputs);
    assert_true(g_str_equal(value_string(value_get(file.outputs, "content")), content));
}

TEST(a_configuration_that_draws_a_warning_draws_it_each_time)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    for (guint i = 0; i < 2; i++) {
        g_string_truncate(rig->complaints, 0);
        g_auto(Proposal) proposal = plugin_plan(rig, NULL, "{'length': 4, 'number': true}");
        assert_contains(rig->complaints->str, "warning number");
    }
}

TEST(a_validation_that_passed_excuses_no_other_inputs_and_hides_no_warning)
{
    g_autoptr(PluginRig) rig = plugin_new("tf-random", "{}");
    plugin_use(rig, "random_string");
    g_auto(Proposal) sound = plugin_plan(rig, NULL, "{'length': 4}");
    for (guint i = 0; i < 2; i++) {
        g_string_truncate(rig->complaints, 0);
        g_auto(Proposal) deprecated = plugin_plan(rig, NULL, "{'length': 4, 'number': true}");
        assert_contains(rig->complaints->str, "Attribute Deprecated");
        g_auto(Proposal) refused = {0};
        assert_false(plugin_try_plan(rig, NULL, "{'length': 0}", &refused, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_created_kept_replaced_and_deleted),
        cmocka_unit_test(a_change_leaves_out_what_merely_becomes_unknown),
        cmocka_unit_test(ignored_paths_are_held_at_their_live_values),
        cmocka_unit_test(sensitive_attributes_and_secret_inputs_are_secret_outputs),
        cmocka_unit_test(a_lone_block_is_an_object_however_it_is_written),
        cmocka_unit_test(mistakes_are_reported_together_under_their_paths),
        cmocka_unit_test(the_provider_validates_and_warns),
        cmocka_unit_test(a_failed_create_leaves_no_object),
        cmocka_unit_test(an_import_reads_the_whole_object),
        cmocka_unit_test(a_data_source_is_a_function),
        cmocka_unit_test(a_state_of_an_older_schema_is_upgraded),
        cmocka_unit_test(a_state_of_a_newer_schema_is_refused),
        cmocka_unit_test(large_values_pass_both_ways),
        cmocka_unit_test(a_configuration_that_draws_a_warning_draws_it_each_time),
        cmocka_unit_test(a_validation_that_passed_excuses_no_other_inputs_and_hides_no_warning),
    };
    return cmocka_run_group_tests(tests, plugin_set_up, plugin_tear_down);
}
