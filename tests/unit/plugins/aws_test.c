/* Plans only, so nothing listens at the endpoint. */
#include "base/path.h"
#include "base/value_json.h"
#include "tests/unit/plugins/plugin_rig.h"

#define ENDPOINT "http://127.0.0.1:1"
#define CONFIG                                                                                     \
    "{'region': 'us-east-1', 'access_key': 'test', 'secret_key': 'fake-key', 'max_retries': '0', " \
    "'skip_credentials_validation': 'true', 'skip_metadata_api_check': true, "                     \
    "'skip_requesting_account_id': true, 'default_tags': '{\\'tags\\': {\\'team\\': \\'ops\\'}}'}"

typedef struct {
    void *cache;
    PluginRig *rig;
} Group;

static int set_up(void **state)
{
    Group *group = g_new0(Group, 1);
    plugin_set_up(&group->cache);
    g_setenv("AWS_ENDPOINT_URL", ENDPOINT, TRUE);
    g_setenv("AWS_EC2_METADATA_DISABLED", "true", TRUE);
    g_unsetenv("AWS_PROFILE");
    group->rig = plugin_new("tf-aws", CONFIG);
    *state = group;
    return 0;
}

static int tear_down(void **state)
{
    g_autofree Group *group = *state;
    plugin_free(group->rig);
    return plugin_tear_down(&group->cache);
}

static PluginRig *aws(void **state, const char *type)
{
    PluginRig *rig = ((Group *)*state)->rig;
    plugin_use(rig, type);
    return rig;
}

static Value *settle(const Value *value, G_GNUC_UNUSED gpointer data)
{
    return value_kind(value) == VALUE_UNKNOWN ? value_new_null() : NULL;
}

/* An object as if `inputs` had been applied. Its state has no notes, so it is upgraded. */
static Object pretend(PluginRig *rig, const char *inputs)
{
    g_auto(Proposal) proposal = plugin_plan(rig, NULL, inputs);
    Object object = {g_strdup("x"), value_ref(proposal.inputs),
                     value_rewrite(proposal.outputs, settle, NULL), NULL};
    plugin_edit(&object.outputs, "id", "'x'");
    return object;
}

TEST(configuration_may_be_text)
{
    PluginRig *rig = aws(state, "aws_vpc");
    g_auto(Proposal) proposal = plugin_plan(rig, NULL, "{'cidr_block': '10.0.0.0/16'}");
    assert_value(value_get(proposal.outputs, "tags_all"), "{'team': 'ops'}");
    assert_null(proposal.replace_paths);
    assert_null(value_get(proposal.after, "arn"));
    assert_string_equal(rig->provider->place, "us-east-1, at " ENDPOINT);
}

TEST(only_paths_that_differ_force_a_replace)
{
    PluginRig *rig = aws(state, "aws_subnet");
    const char *inputs = "{'vpc_id': 'vpc-1', 'cidr_block': '10.0.1.0/24'}";
    g_auto(Object) subnet = pretend(rig, inputs);
    assert_string_equal(plugin_verdict(rig, &subnet, inputs), "same");
    assert_string_equal(
        plugin_verdict(rig, &subnet, "{'vpc_id': '?', 'cidr_block': '10.0.1.0/24'}"),
        "replace vpc_id");
    assert_string_equal(
        plugin_verdict(rig, &subnet,
                       "{'vpc_id': 'vpc-1', 'cidr_block': '10.0.1.0/24', 'tags': {'a': 'b'}}"),
        "update");
}

TEST(paths_go_through_a_lone_block_without_an_index)
{
    PluginRig *rig = aws(state, "aws_ecr_repository");
    const char *inputs =
        "{'name': 'app', 'image_scanning_configuration': [{'scan_on_push': true}]}";
    g_auto(Object) repository = pretend(rig, inputs);
    assert_value(value_get(repository.outputs, "image_scanning_configuration"),
                 "{'scan_on_push': true}");
    assert_string_equal(plugin_verdict(rig, &repository, inputs), "same");

    g_autoptr(Value) changed =
        test_value("{'name': 'app', 'image_scanning_configuration': {'scan_on_push': false}}");
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    g_ptr_array_add(ignored, "image_scanning_configuration[0].scan_on_push");
    PlanRequest request = {.old = &repository, .inputs = changed, .ignore_changes = ignored};
    g_auto(Proposal) proposal = {0};
    assert_true(rig->provider->class->plan(rig->provider, &rig->call, &request, &proposal, NULL));
    assert_false(proposal.changed);
}

TEST(a_write_only_value_is_sent_but_never_kept)
{
    PluginRig *rig = aws(state, "aws_ssm_parameter");
    g_auto(Proposal) proposal = plugin_plan(
        rig, NULL,
        "{'name': 'p', 'type': 'String', 'value_wo': 'fleeting', 'value_wo_version': 1}");
    const Value *const kept[] = {proposal.inputs, proposal.outputs, proposal.after};
    for (guint i = 0; i < G_N_ELEMENTS(kept); i++) {
        g_autofree char *json = value_dump(kept[i]);
        assert_lacks(json, "fleeting");
    }
    assert_value(path_lookup(proposal.private_state, "config.value_wo"), "{'$secret': 'fleeting'}");
}

TEST(an_identity_is_a_key_only_if_the_program_sets_it)
{
    Provider *provider = aws(state, "")->provider;
    const char *const *keys = provider->class->identity(provider, "tf-aws:index:aws_iam_role");
    assert_string_equal(keys[0], "name");
    assert_null(keys[1]);
    assert_null(provider->class->identity(provider, "tf-aws:index:aws_vpc"));
    assert_null(provider->class->identity(provider, "tf-aws:index:aws_security_group_rule"));
}

TEST(types_are_described_in_any_case_and_misspellings_get_a_suggestion)
{
    PluginRig *rig = aws(state, "");
    Package *package = packages_get(rig->packages, &rig->spec, NULL);
    const Member *subnet =
        package->class->describe(package, MEMBER_RESOURCE, "tf-aws:index:AWS_Subnet", NULL);
    assert_string_equal(subnet->token, "tf-aws:index:aws_subnet");
    assert_string_equal(subnet->required[0], "vpc_id");
    assert_false(g_strv_contains(subnet->inputs, "arn"));
    assert_true(g_strv_contains(subnet->outputs, "arn"));

    g_autoptr(GError) error = NULL;
    assert_null(
        package->class->describe(package, MEMBER_RESOURCE, "tf-aws:index:aws_subnt", &error));
    assert_contains(error->message, "did you mean \"aws_subnet\"?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(configuration_may_be_text),
        cmocka_unit_test(only_paths_that_differ_force_a_replace),
        cmocka_unit_test(paths_go_through_a_lone_block_without_an_index),
        cmocka_unit_test(a_write_only_value_is_sent_but_never_kept),
        cmocka_unit_test(an_identity_is_a_key_only_if_the_program_sets_it),
        cmocka_unit_test(types_are_described_in_any_case_and_misspellings_get_a_suggestion),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
