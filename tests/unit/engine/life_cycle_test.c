/* The scenarios of Pulumi's own life-cycle tests. docs/from-pulumi.md lists where belay differs.
 * Provider replacement is in providers_test.c, and partial failure in test_pulumi_plugins.py. */
#include "base/each.h"
#include "base/intern.h"
#include "resource/urn.h"
#include "tests/unit/engine/stage.h"

#define ID(name) "['${" name ".id}']"
#define DELETE_FIRST "deleteBeforeReplace: true"
#define NOTHING "  {}\n"

#define assert_calls(stage, expected) assert_string_equal((stage)->cloud->calls->str, (expected))

static Stage *deployed(const char *resources)
{
    Stage *stage = stage_new();
    stage->options.parallel = 1;
    stage_deploy(stage, resources);
    return stage;
}

static const Plan *plan_of(Stage *stage, const char *resources, const char *flags)
{
    stage_program(stage, resources);
    assert_non_null(stage_plan(stage, flags));
    return stage->plan;
}

/* The change number `failing` fails. */
static void deploy_partly(Stage *stage, const char *resources, guint failing)
{
    plan_of(stage, resources, "");
    stage->cloud->fails_in = failing;
    assert_int_equal(stage_run(stage), OUTCOME_FAILED);
}

static void run_command(Stage *stage, Command command)
{
    stage_command(stage, command);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
}

/* Each entry's name, with the names of what it depends on: "a b(a) ". Ends the session. */
static void assert_state(Stage *stage, const char *expected)
{
    g_clear_pointer(&stage->driver, driver_free);
    g_autoptr(Snapshot) snapshot = store_load(stage->options.store, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (g_str_equal(entry->type, STACK_TYPE))
            continue;
        g_string_append(text, urn_name(entry->urn));
        FOR_EACH (const char, urn, entry->dependencies)
            g_string_append_printf(text, "(%s)", urn_name(urn));
        g_string_append_c(text, ' ');
    }
    assert_string_equal(text->str, expected);
}

static void assert_replaced(const Plan *plan, const char *expected)
{
    char names[] = "------------";
    FOR_EACH (const PlanResource, resource, plan->resources)
        if (resource->action == ACTION_REPLACE && resource->strategy == STRATEGY_DELETE_FIRST)
            names[*resource->name - 'a'] = *resource->name;
    assert_string_equal(names, expected);
}

TEST(a_default_provider_comes_and_goes_with_its_resource)
{
    g_autoptr(Stage) stage = deployed(THING("a", ""));
    assert_state(stage, "default a ");
    assert_false(plan_has_changes(plan_of(stage, THING("a", ""), "")));
    stage_deploy(stage, NOTHING);
    assert_calls(stage, "delete a, ");
    assert_state(stage, "");
}

TEST(a_new_version_of_the_default_provider_leaves_resources_the_same)
{
    g_autoptr(Stage) stage = deployed(THING("a", "", "version: 1.0.0"));
    stage_deploy(stage, THING("a", "", "version: 1.1.0"));
    assert_calls(stage, "");
    assert_state(stage, "default_1_1_0 a ");
}

TEST(an_unknown_provider_configuration_predicts_no_outputs)
{
    g_autoptr(Stage) stage = stage_new();
    const Plan *plan =
        plan_of(stage,
                THING("a", "") "  p: {type: 'pulumi:providers:cloud', properties: {token: "
                               "'${a.id}'}}\n" THING("b", "note: x", "provider: '${p}'")
                                   THING("c", "note: '${b.note}'"),
                "");
    const PlanResource *c =
        plan_find(plan, urn_make("dev", "test", NULL, "cloud:index:Thing", "c"));
    assert_value(c->inputs, "{'note': '?'}");
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_calls(stage, "create a, create b, create c, ");
}

static char *twelve_linked(guint size)
{
    static const char *const others[] = {
        THING("b", "holds: " ID("a")),         THING("c", "holds: " ID("a")),
        THING("d", "", "dependsOn: ['${a}']"), THING("e", "holds: " ID("b")),
        THING("f", "holds: " ID("c")),         THING("g", "uses: " ID("c")),
        THING("h", "holds: " ID("d")),         THING("i", "holds: " ID("g")),
        THING("j", "", "parent: '${a}'"),      THING("k", "holds: " ID("f") ", uses: " ID("g")),
        THING("l", "note: '${k.id}'"),         NULL,
    };
    g_autofree char *rest = g_strjoinv("", (char **)others);
    return g_strdup_printf(THING("a", "size: %u", DELETE_FIRST) "%s", size, rest);
}

TEST(deleting_first_takes_down_only_what_cannot_be_updated)
{
    g_autofree char *before = twelve_linked(1);
    g_autofree char *after = twelve_linked(2);
    g_autoptr(Stage) stage = deployed(before);
    stage_deploy(stage, after);
    assert_replaced(stage->plan, "abc-ef----k-");
    assert_string_equal(stage->cloud->refusals->str, "");
}

TEST(the_option_overrides_the_providers_order_both_ways)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    stage_deploy(stage, THING("a", "size: 2", DELETE_FIRST));
    assert_calls(stage, "delete a, create a, ");

    g_autoptr(Stage) other = stage_new();
    other->cloud->deletes_first = TRUE;
    stage_deploy(other, THING("a", "size: 1"));
    stage_deploy(other, THING("a", "size: 2", "deleteBeforeReplace: false"));
    assert_calls(other, "create a, delete a, ");
}

TEST(a_protected_dependent_blocks_the_cascade)
{
#define GUARD THING("b", "holds: " ID("a"), "protect: true")
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1") GUARD);
    assert_true(plan_is_blocked(plan_of(stage, THING("a", "size: 2", DELETE_FIRST) GUARD, "")));
}

TEST(replace_on_changes_pulls_a_dependent_into_the_cascade)
{
#define WATCHER THING("b", "uses: " ID("a"), "replaceOnChanges: [uses]")
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1") WATCHER);
    stage_deploy(stage, THING("a", "size: 2", DELETE_FIRST) WATCHER);
    assert_calls(stage, "delete b, delete a, create a, create b, ");
}

TEST(a_retry_after_a_failed_create_does_not_delete_again)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    deploy_partly(stage, THING("a", "size: 2", DELETE_FIRST), 2);
    stage_deploy(stage, THING("a", "size: 2", DELETE_FIRST));
    assert_calls(stage, "create a, ");
}

TEST(dropping_what_awaits_its_replacement_calls_no_provider)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    deploy_partly(stage, THING("a", "size: 2", DELETE_FIRST), 2);
    stage_deploy(stage, NOTHING);
    assert_calls(stage, "");
    assert_state(stage, "");
}

TEST(both_entries_of_one_name_are_deleted)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    deploy_partly(stage, THING("a", "size: 2"), 2);
    stage_deploy(stage, NOTHING);
    assert_calls(stage, "delete a, delete a, ");
    assert_state(stage, "");
}

TEST(on_a_retry_an_old_object_outlives_its_old_dependent)
{
#define HOLDER THING("b", "holds: " ID("a"))
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1") HOLDER);
    deploy_partly(stage, THING("a", "size: 2") HOLDER, 2);
    stage_deploy(stage, THING("a", "size: 2") HOLDER);
    assert_calls(stage, "create b, delete b, delete a, ");
}

TEST(aliases_keep_identity_through_a_new_name_and_a_new_parent)
{
    g_autoptr(Stage) stage = deployed(THING("a", "") HOLDER);
    stage_deploy(stage, THING("z", "", "aliases: [{name: a}]") THING(
                            "b", "holds: " ID("z"), "parent: '${z}', aliases: [{noParent: true}]"));
    assert_calls(stage, "");
    assert_state(stage, "default z b(z) ");
}

TEST(ignored_edits_additions_and_removals_change_nothing)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1, note: x"));
    const Plan *plan =
        plan_of(stage, THING("a", "size: 2, slot: 3", "ignoreChanges: [size, note, slot]"), "");
    assert_int_equal(plan->steps->len, 0);
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_value(cloud_get(stage->cloud, "id-1"), "{'size': 1, 'note': 'x'}");
}

TEST(replace_on_changes_turns_only_its_own_paths_into_replaces)
{
    g_autoptr(Stage) stage = deployed(THING("a", "note: {x: 1, y: 1}"));
    stage_deploy(stage, THING("a", "note: {x: 1, y: 2}", "replaceOnChanges: [note.x]"));
    assert_calls(stage, "update a, ");
    stage_deploy(stage, THING("a", "note: {x: 2, y: 2}", "replaceOnChanges: [note.x]"));
    assert_calls(stage, "create a, delete a, ");
}

TEST(what_is_retained_is_never_deleted)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1", "retainOnDelete: true"));
    stage_deploy(stage, THING("a", "size: 2", "retainOnDelete: true"));
    assert_calls(stage, "create a, ");
    stage_deploy(stage, NOTHING);
    assert_calls(stage, "");
    assert_state(stage, "");
}

TEST(only_the_container_is_deleted)
{
    g_autoptr(Stage) stage = deployed(THING("a", "") THING("b", "", "deletedWith: '${a}'"));
    stage_deploy(stage, NOTHING);
    assert_calls(stage, "delete a, ");
    assert_state(stage, "");
}

/* With the objects id-1 and id-2, which the state does not have. */
static Stage *with_strays(void)
{
    Stage *stage = deployed(THING("a", "size: 1", "retainOnDelete: true")
                                THING("b", "size: 1", "retainOnDelete: true, dependsOn: ['${a}']"));
    stage_deploy(stage, NOTHING);
    return stage;
}

TEST(an_import_may_update_but_not_replace)
{
    g_autoptr(Stage) stage = with_strays();
    assert_true(plan_has_errors(plan_of(stage, THING("a", "size: 2", "import: id-1"), "")));
    stage_deploy(stage, THING("a", "size: 1", "import: id-1")
                            THING("b", "size: 1, note: x", "import: id-2"));
    assert_calls(stage, "update b, ");
    assert_true(plan_has_errors(plan_of(stage, THING("a", "size: 2", "import: id-1"), "")));
}

TEST(an_import_of_another_object_takes_the_place_of_the_stored_one)
{
    g_autoptr(Stage) stage = with_strays();
    stage_deploy(stage, THING("a", "size: 1", "import: id-1"));
    stage_deploy(stage, THING("a", "size: 1", "import: id-2"));
    assert_calls(stage, "delete a, ");
    assert_null(cloud_get(stage->cloud, "id-1"));
    assert_state(stage, "default a ");
}

TEST(a_refresh_leaves_no_edge_to_what_has_vanished)
{
    g_autoptr(Stage) stage =
        deployed(THING("a", "") THING("b", "uses: " ID("a")) THING("c", "uses: " ID("b")));
    g_hash_table_remove(stage->cloud->things, intern("id-2"));
    run_command(stage, COMMAND_REFRESH);
    assert_state(stage, "default a c ");
}

TEST(after_a_failure_every_kind_of_dependent_is_skipped)
{
    g_autoptr(Stage) stage = stage_new();
    stage->options.continue_on_error = TRUE;
    plan_of(stage,
            THING("a", "anchor: nothing") THING("b", "uses: " ID("a"))
                THING("c", "", "dependsOn: ['${a}']") THING("d", "", "parent: '${a}'")
                    THING("e", "", "deletedWith: '${a}'") THING("f", ""),
            "");
    assert_int_equal(stage_run(stage), OUTCOME_FAILED);
    assert_calls(stage, "create f, ");
}

TEST(an_untargeted_chain_stays_though_the_program_has_dropped_it)
{
    g_autoptr(Stage) stage = deployed(THING("a", "") THING("b", "uses: " ID("a")) THING(
        "c", "uses: " ID("b")) THING("d", "", "dependsOn: ['${a}']"));
    plan_of(stage, THING("c", "") THING("d", "note: x"), "--target d");
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_calls(stage, "update d, ");
    g_clear_pointer(&stage->driver, driver_free);
    g_autoptr(Snapshot) snapshot = store_load(stage->options.store, NULL);
    g_autoptr(GString) order = g_string_new(NULL);
    FOR_EACH (const Entry, entry, snapshot->entries)
        if (entry->provider && !g_str_equal(urn_name(entry->urn), "d"))
            g_string_append(order, urn_name(entry->urn));
    assert_string_equal(order->str, "abc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_default_provider_comes_and_goes_with_its_resource),
        cmocka_unit_test(a_new_version_of_the_default_provider_leaves_resources_the_same),
        cmocka_unit_test(an_unknown_provider_configuration_predicts_no_outputs),
        cmocka_unit_test(deleting_first_takes_down_only_what_cannot_be_updated),
        cmocka_unit_test(the_option_overrides_the_providers_order_both_ways),
        cmocka_unit_test(a_protected_dependent_blocks_the_cascade),
        cmocka_unit_test(replace_on_changes_pulls_a_dependent_into_the_cascade),
        cmocka_unit_test(a_retry_after_a_failed_create_does_not_delete_again),
        cmocka_unit_test(dropping_what_awaits_its_replacement_calls_no_provider),
        cmocka_unit_test(both_entries_of_one_name_are_deleted),
        cmocka_unit_test(on_a_retry_an_old_object_outlives_its_old_dependent),
        cmocka_unit_test(aliases_keep_identity_through_a_new_name_and_a_new_parent),
        cmocka_unit_test(ignored_edits_additions_and_removals_change_nothing),
        cmocka_unit_test(replace_on_changes_turns_only_its_own_paths_into_replaces),
        cmocka_unit_test(what_is_retained_is_never_deleted),
        cmocka_unit_test(only_the_container_is_deleted),
        cmocka_unit_test(an_import_may_update_but_not_replace),
        cmocka_unit_test(an_import_of_another_object_takes_the_place_of_the_stored_one),
        cmocka_unit_test(a_refresh_leaves_no_edge_to_what_has_vanished),
        cmocka_unit_test(after_a_failure_every_kind_of_dependent_is_skipped),
        cmocka_unit_test(an_untargeted_chain_stays_though_the_program_has_dropped_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
