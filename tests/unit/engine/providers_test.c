/* What a change of a provider does to its resources. */
#include "base/each.h"
#include "tests/unit/engine/stage.h"

static char *in_region(const char *region, const char *token)
{
    return g_strdup_printf(
        "  p: {type: 'pulumi:providers:cloud', properties: {region: %s, token: %s}}\n"
        "  a: {type: 'cloud:Thing', options: {provider: '${p}'}}\n"
        "  b: {type: 'cloud:Thing', properties: {holds: ['${a.id}']}, options: {provider: "
        "'${p}'}}\n",
        region, token);
}

static Stage *moving_stage(gboolean deletes_first)
{
    Stage *stage = stage_new();
    stage->cloud->deletes_first = deletes_first;
    g_autofree char *before = in_region("east", "one");
    g_autofree char *after = in_region("west", "one");
    stage_deploy(stage, before);
    stage_program(stage, after);
    assert_non_null(stage_plan(stage, ""));
    return stage;
}

static void assert_converged(Stage *stage, guint things)
{
    assert_string_equal(stage->cloud->refusals->str, "");
    assert_false(plan_has_changes(stage_plan(stage, "")));
    assert_int_equal(g_hash_table_size(stage->cloud->things), things);
}

TEST(a_setting_that_forces_nothing_leaves_resources_alone)
{
    g_autoptr(Stage) stage = stage_new();
    g_autofree char *before = in_region("east", "one");
    g_autofree char *after = in_region("east", "two");
    stage_deploy(stage, before);
    stage_deploy(stage, after);
    assert_string_equal(stage->cloud->calls->str, "");
    assert_converged(stage, 2);
}

TEST(a_replaced_provider_outlives_the_resources_that_it_made)
{
    g_autoptr(Stage) stage = moving_stage(FALSE);
    g_autofree char *steps = stage_steps(stage);
    assert_string_equal(steps, "create p, create a, create b, delete b, delete a, delete p, ");
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_converged(stage, 2);
}

TEST(a_provider_that_deletes_first_takes_its_resources_down)
{
    g_autoptr(Stage) stage = moving_stage(TRUE);
    g_autofree char *steps = stage_steps(stage);
    assert_string_equal(steps, "delete b, delete a, delete p, create p, create a, create b, ");
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_converged(stage, 2);
}

TEST(a_move_that_stops_halfway_is_finished_by_the_next_run)
{
    g_autoptr(Stage) stage = moving_stage(FALSE);
    stage->cloud->fails_in = 2;
    assert_int_equal(stage_run(stage), OUTCOME_FAILED);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_string_equal(stage->cloud->calls->str, "create b, delete b, delete a, ");
    assert_converged(stage, 2);
}

TEST(a_default_provider_is_shown_as_the_root_of_what_it_replaces)
{
    static const char things[] = "  a: {type: 'cloud:Thing'}\n  b: {type: 'cloud:Thing'}\n";
    g_autoptr(Stage) stage = stage_new();
    scratch_write(stage->directory, "Pulumi.dev.yaml", "config: {'cloud:region': east}\n");
    stage_deploy(stage, things);
    assert_int_equal(stage->plan->summary[ACTION_CREATE], 2);

    scratch_write(stage->directory, "Pulumi.dev.yaml", "config: {'cloud:region': west}\n");
    stage_deploy(stage, things);
    assert_int_equal(stage->plan->summary[ACTION_REPLACE], 3);
    FOR_EACH (const PlanResource, resource, stage->plan->resources) {
        const Route *route = &resource->routes[0];
        assert_string_equal(route->root->name, "default");
        assert_int_equal(route->root_cause->kind, CAUSE_PROVIDER);
        assert_contains(route->root_cause->detail, "region, \"east\" → \"west\"");
    }
    assert_converged(stage, 2);
}

static Stage *changing_account(const char *resources)
{
    Stage *stage = stage_new();
    for (guint account = 1; account <= 2; account++) {
        g_autofree char *config = g_strdup_printf(
            "config: {'cloud:account': a%u, 'test:account': a%u}\n", account, account);
        scratch_write(stage->directory, "Pulumi.dev.yaml", config);
        if (account == 1)
            stage_deploy(stage, resources);
    }
    stage_program(stage, resources);
    return stage;
}

static const char *const in_accounts[] = {
    "  a: {type: 'cloud:Thing'}\n  b: {type: 'cloud:Thing'}\n",
    "  p: {type: 'pulumi:providers:cloud', properties: {account: '${account}'}}\n"
    "  a: {type: 'cloud:Thing', options: {provider: '${p}'}}\n"
    "  b: {type: 'cloud:Thing', options: {provider: '${p}'}}\n"
    "config: {account: {type: string}}\n",
};

TEST(objects_in_the_old_account_are_deleted_wherever_the_run_is_cut)
{
    for (guint i = 0; i < G_N_ELEMENTS(in_accounts); i++) {
        for (guint fails_in = 0; fails_in <= 4; fails_in++) {
            g_autoptr(Stage) stage = changing_account(in_accounts[i]);
            stage->cloud->fails_in = fails_in;
            assert_non_null(stage_plan(stage, ""));
            assert_int_equal(stage_run(stage), fails_in ? OUTCOME_FAILED : OUTCOME_DONE);
            if (fails_in)
                stage_deploy(stage, in_accounts[i]);
            assert_converged(stage, 2);
        }
    }
}

TEST(an_object_that_is_left_out_of_a_move_is_still_found_afterwards)
{
    for (guint i = 0; i < G_N_ELEMENTS(in_accounts); i++) {
        g_autoptr(Stage) stage = changing_account(in_accounts[i]);
        assert_non_null(stage_plan(stage, "--target a"));
        assert_int_equal(stage_run(stage), OUTCOME_DONE);
        stage_deploy(stage, in_accounts[i]);
        assert_string_equal(stage->cloud->calls->str, "create b, delete b, ");
        assert_converged(stage, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_that_forces_nothing_leaves_resources_alone),
        cmocka_unit_test(a_replaced_provider_outlives_the_resources_that_it_made),
        cmocka_unit_test(a_provider_that_deletes_first_takes_its_resources_down),
        cmocka_unit_test(a_move_that_stops_halfway_is_finished_by_the_next_run),
        cmocka_unit_test(a_default_provider_is_shown_as_the_root_of_what_it_replaces),
        cmocka_unit_test(objects_in_the_old_account_are_deleted_wherever_the_run_is_cut),
        cmocka_unit_test(an_object_that_is_left_out_of_a_move_is_still_found_afterwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
