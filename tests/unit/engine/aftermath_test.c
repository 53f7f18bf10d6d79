/* What the next plan does, after a run that failed, was narrowed or lost an answer. */
#include "tests/unit/engine/stage.h"

#define AFTER(name) "dependsOn: ['${" name "}']"
#define PROVIDER(name, settings) \
    "  " name ": {type: 'pulumi:providers:cloud', properties: {" settings "}}\n"
#define BY(name) "provider: '${" name "}'"
#define WITH(name) "deletedWith: '${" name "}'"

static Stage *deployed(const char *resources)
{
    Stage *stage = stage_new();
    stage->options.parallel = 1;
    stage_deploy(stage, resources);
    return stage;
}

static Outcome run(Stage *stage, const char *resources, const char *flags)
{
    stage_program(stage, resources);
    assert_non_null(stage_plan(stage, flags));
    assert_false(plan_has_errors(stage->plan) || plan_is_blocked(stage->plan));
    return stage_run(stage);
}

/* The change number `failing` fails. */
static void run_partly(Stage *stage, const char *resources, guint failing)
{
    stage->cloud->fails_in = failing;
    assert_int_equal(run(stage, resources, ""), OUTCOME_FAILED);
    assert_int_equal(stage->cloud->fails_in, 0);
}

/* The answer to the first create is lost, and the operator adopts `id` for it. */
static void run_and_adopt(Stage *stage, const char *resources, const char *name, const char *id)
{
    stage->cloud->loses_in = 1;
    assert_int_equal(run(stage, resources, ""), OUTCOME_FAILED);
    stage_adopt(stage, name, id);
}

static void assert_next_steps(Stage *stage, const char *expected)
{
    assert_non_null(stage_plan(stage, ""));
    g_autofree char *steps = stage_steps(stage);
    assert_string_equal(steps, expected);
}

static void assert_next_plan_asks(Stage *stage)
{
    assert_non_null(stage_plan(stage, ""));
    assert_true(plan_is_blocked(stage->plan));
    assert_contains(((const Hazard *)stage->plan->hazards->pdata[0])->message, "has the same id");
}

static void assert_destroy_leaves_nothing(Stage *stage)
{
    stage_command(stage, COMMAND_DESTROY);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_int_equal(g_hash_table_size(stage->cloud->things), 0);
}

#define IMPORTER THING("new", "", "import: id-1") THING("later", "", AFTER("new"))

TEST(an_object_that_an_unfinished_run_imported_is_not_deleted_under_its_old_name)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    run_partly(stage, IMPORTER, 1);
    assert_next_steps(stage, "create later, forget old, ");

    stage_program(stage, THING("new", ""));
    assert_next_plan_asks(stage);
}

TEST(a_user_that_an_unfinished_run_did_not_reach_still_holds_the_imported_object)
{
    g_autoptr(Stage) stage = deployed(THING("old", "") THING("user", "holds: ['${old.id}']"));
    stage->cloud->fails_in = 1;
    assert_int_equal(run(stage, IMPORTER THING("user", "holds: ['${new.id}']", AFTER("later")),
                         "--order forget:old,create:later"),
                     OUTCOME_FAILED);
    assert_destroy_leaves_nothing(stage);
}

TEST(an_object_that_a_targeted_run_imported_is_not_deleted_under_its_old_name)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    assert_int_equal(run(stage, IMPORTER, "--target new"), OUTCOME_DONE);
    assert_next_steps(stage, "create later, forget old, ");
}

TEST(an_object_that_is_imported_is_not_deleted_by_the_replace_that_gives_it_up)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    stage_deploy(stage, THING("a", "size: 2", "deleteBeforeReplace: true")
                            THING("b", "size: 1", "import: id-1, " AFTER("a")));
    assert_string_equal(stage->cloud->calls->str, "create a, ");
    assert_next_steps(stage, "");
}

TEST(an_import_between_the_halves_of_a_replace_creates_nothing)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    run_partly(stage, THING("a", "size: 2", "retainOnDelete: true, deleteBeforeReplace: true"), 1);
    stage_deploy(stage, THING("a", "size: 1", "import: id-1"));
    assert_string_equal(stage->cloud->calls->str, "");
    assert_next_steps(stage, "");
}

TEST(an_object_that_a_targeted_create_returned_is_not_deleted_unasked)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    stage->cloud->reused_id = "id-1";
    assert_int_equal(run(stage, THING("new", ""), "--target new"), OUTCOME_DONE);
    assert_next_plan_asks(stage);
}

TEST(an_object_that_was_adopted_is_not_deleted_unasked_under_its_old_name)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    stage->cloud->reused_id = "id-1";
    run_and_adopt(stage, THING("new", ""), "new", "id-1");
    assert_next_plan_asks(stage);
}

TEST(adopting_the_same_id_in_another_region_keeps_the_old_entry)
{
    g_autoptr(Stage) stage = deployed(PROVIDER("p", "region: east") THING("a", "", BY("p")));
    run_and_adopt(stage, PROVIDER("p", "region: west") THING("a", "", BY("p")), "a", "id-1");
    assert_next_plan_asks(stage);
}

#define RETAINED THING("a", "size: 2", "retainOnDelete: true") THING("later", "", AFTER("a"))

TEST(an_old_object_is_still_retained_when_its_replace_is_cut_short)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    run_partly(stage, RETAINED, 2);
    assert_next_steps(stage, "create later, forget a, ");

    g_autoptr(Stage) other = deployed(THING("a", "size: 1"));
    run_and_adopt(other, RETAINED, "a", "id-2");
    assert_next_steps(other, "create later, forget a, ");
}

#define NESTED(size) THING("a", "size: " size) THING("b", "", WITH("a"))

TEST(what_goes_with_an_old_object_is_still_replaced_when_the_run_is_cut_short)
{
    g_autoptr(Stage) stage = deployed(NESTED("1"));
    run_partly(stage, NESTED("2"), 2);
    assert_next_steps(stage, "create b, delete b, delete a, ");

    g_autoptr(Stage) other = deployed(NESTED("1"));
    run_and_adopt(other, NESTED("2"), "a", "id-3");
    assert_next_steps(other, "create b, delete b, delete a, ");
}

TEST(what_goes_with_a_new_object_needs_no_delete_while_the_old_one_lingers)
{
    g_autoptr(Stage) stage = deployed(NESTED("1"));
    run_partly(stage, NESTED("2"), 3);
    stage_deploy(stage, "  {}\n");
    assert_string_equal(stage->cloud->calls->str, "delete a, delete a, ");
}

#define PAIRED(size) THING("a", "size: " size) THING("b", "", "replaceWith: ['${a}']")

TEST(replace_with_outlasts_a_run_that_is_cut_short_unless_it_is_dropped)
{
    g_autoptr(Stage) stage = deployed(PAIRED("1"));
    run_partly(stage, PAIRED("2"), 2);
    stage_program(stage, THING("a", "size: 2") THING("b", ""));
    assert_next_steps(stage, "delete a, ");

    stage_deploy(stage, PAIRED("2"));
    assert_contains(stage->cloud->calls->str, "create b, ");
    assert_next_steps(stage, "");
}

TEST(what_goes_with_an_object_stays_in_the_state_until_that_is_deleted)
{
    static const char resources[] = NESTED("1") THING("c", "", WITH("b"));
    g_autoptr(Stage) stage = deployed(resources);
    run_partly(stage, "  {}\n", 1);
    stage_program(stage, resources);
    assert_next_steps(stage, "");

    stage_deploy(stage, "  {}\n");
    assert_string_equal(stage->cloud->calls->str, "delete a, ");
    assert_next_steps(stage, "");
}

#define IN_ACCOUNT_OF_X(size) THING("x", "size: " size) PROVIDER("p", "account: '${x.id}'")

TEST(an_object_is_not_lost_when_its_providers_unknown_configuration_moves_it)
{
    g_autoptr(Stage) stage = deployed(IN_ACCOUNT_OF_X("1") THING("a", "", BY("p")));
    assert_int_equal(run(stage, IN_ACCOUNT_OF_X("2") THING("a", "", BY("p")), ""),
                     OUTCOME_DEPARTED);
    assert_destroy_leaves_nothing(stage);
}

TEST(a_dropped_object_is_not_lost_when_its_providers_unknown_configuration_moves)
{
    g_autoptr(Stage) stage = deployed(IN_ACCOUNT_OF_X("1") THING("a", "", BY("p")));
    run_partly(stage, IN_ACCOUNT_OF_X("2"), 2);
    assert_destroy_leaves_nothing(stage);
}

/* The default provider moves on, and an explicit one keeps `a` where it is. */
static void assert_pinned_object_stays(const char *before, const char *after, const char *resources)
{
    g_autoptr(Stage) stage = stage_new();
    scratch_write(stage->directory, "Pulumi.dev.yaml", before);
    stage_deploy(stage, THING("a", ""));
    scratch_write(stage->directory, "Pulumi.dev.yaml", after);
    run_partly(stage, resources, 1);
    assert_next_steps(stage, "create x, ");
}

#define PINNED(settings) \
    THING("x", "") PROVIDER("p", settings) THING("a", "", BY("p") ", " AFTER("x"))

TEST(an_object_is_not_lost_on_its_way_from_a_provider_that_changes)
{
    assert_pinned_object_stays("config: {'cloud:account': one, 'cloud:region': east}",
                               "config: {'cloud:account': two, 'cloud:region': west}",
                               PINNED("account: one, region: east"));
}

TEST(an_object_is_not_lost_on_its_way_from_a_provider_that_is_deleted)
{
    g_autoptr(Stage) stage = deployed(PROVIDER("old", "") THING("a", "", BY("old")));
    stage->options.continue_on_error = TRUE;
    run_partly(stage, PINNED(""), 1);
    assert_destroy_leaves_nothing(stage);
}

TEST(an_object_is_not_deleted_when_the_program_goes_back_on_its_import)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    run_partly(stage, IMPORTER, 1);
    stage_program(stage, THING("old", ""));
    assert_next_steps(stage, "forget new, ");

    assert_int_equal(run(stage, THING("old", ""), "--exclude new"), OUTCOME_DONE);
    assert_int_equal(run(stage, THING("new", "", "import: id-1"), "--target new"), OUTCOME_DONE);
    stage_program(stage, THING("new", ""));
    assert_next_plan_asks(stage);
}

TEST(an_object_that_a_create_returned_is_not_deleted_unasked_when_the_program_goes_back)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    stage->cloud->reused_id = "id-1";
    assert_int_equal(run(stage, THING("new", ""), "--target new"), OUTCOME_DONE);
    stage_program(stage, THING("old", ""));
    assert_next_plan_asks(stage);
}

TEST(an_object_is_not_deleted_when_its_import_is_left_out)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    assert_int_equal(run(stage, IMPORTER, "--target old"), OUTCOME_DONE);
    assert_string_equal(stage->cloud->calls->str, "");
}

TEST(an_object_is_not_deleted_unasked_when_another_provider_is_to_import_it)
{
    g_autoptr(Stage) stage = deployed(PROVIDER("p", "token: t") THING("old", "", BY("p")));
    stage_program(stage, IMPORTER);
    assert_next_plan_asks(stage);
}

TEST(an_object_keeps_its_old_entry_until_it_is_imported)
{
    g_autoptr(Stage) stage = deployed(THING("old", ""));
    stage->options.continue_on_error = TRUE;
    run_partly(stage, THING("x", "") THING("new", "", "import: id-1, " AFTER("x")), 1);
    assert_destroy_leaves_nothing(stage);
}

TEST(a_replace_asks_before_it_deletes_what_others_know_by_its_old_name)
{
    g_autoptr(Stage) stage = deployed(THING("old", "") THING("b", "", WITH("old")));
    assert_int_equal(
        run(stage, THING("new", "", "import: id-1") THING("b", "", WITH("new")), "--target new"),
        OUTCOME_DONE);
    stage_program(stage, THING("new", "size: 2") THING("b", "", WITH("new")));
    assert_true(plan_is_blocked(stage_plan(stage, "--target new")));
}

TEST(an_import_runs_while_its_name_has_two_old_objects)
{
    g_autoptr(Stage) stage = deployed(THING("a", "size: 1"));
    run_partly(stage, THING("a", "size: 2"), 2);
    assert_int_equal(run(stage, THING("a", "size: 1", "import: id-1"), ""), OUTCOME_DONE);
    assert_destroy_leaves_nothing(stage);
}

TEST(retaining_an_imported_object_does_not_retain_the_one_that_it_displaces)
{
    g_autoptr(Stage) stage =
        deployed(THING("a", "") THING("b", "", "retainOnDelete: true, " AFTER("a")));
    stage_deploy(stage, THING("a", ""));
    run_partly(stage, THING("a", "", "import: id-2, retainOnDelete: true"), 1);
    assert_next_steps(stage, "delete a, ");
}

TEST(replace_with_outlasts_the_run_that_adds_it)
{
    static const char unpaired[] = THING("a", "size: 1") THING("b", "");
    g_autoptr(Stage) stage = deployed(unpaired);
    run_partly(stage, PAIRED("2"), 2);
    assert_next_steps(stage, "create b, delete b, delete a, ");

    g_autoptr(Stage) other = deployed(unpaired);
    run_and_adopt(other, PAIRED("2"), "a", "id-3");
    assert_next_steps(other, "create b, delete b, delete a, ");
}

TEST(replace_with_outlasts_a_run_that_leaves_it_out)
{
    g_autoptr(Stage) stage = deployed(PAIRED("1"));
    assert_int_equal(run(stage, PAIRED("2"), "--target a"), OUTCOME_DONE);
    assert_next_steps(stage, "create b, delete b, ");
}

TEST(what_goes_with_an_object_keeps_its_provider_until_that_is_deleted)
{
    g_autoptr(Stage) stage = deployed(THING("a", "") PROVIDER("p", "token: '${a.id}'")
                                          THING("b", "within: '${a.id}'", BY("p") ", " WITH("a")));
    run_partly(stage, "  {}\n", 1);
    stage_program(stage, "  {}\n");
    assert_non_null(stage_plan(stage, "--target b"));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_string_equal(stage->cloud->calls->str, "delete b, ");
    assert_destroy_leaves_nothing(stage);
}

#define WITHIN(size) THING("a", "size: " size) THING("b", "name: b, within: '${a.id}'", WITH("a"))

TEST(what_is_within_an_old_object_is_not_taken_to_go_with_its_successor)
{
    g_autoptr(Stage) stage = deployed(WITHIN("1"));
    run_partly(stage, WITHIN("2"), 2);
    assert_int_equal(run(stage, WITHIN("3"), ""), OUTCOME_DONE);
    assert_destroy_leaves_nothing(stage);
}

TEST(objects_that_the_state_has_going_with_each_other_are_deleted)
{
    g_autoptr(Stage) stage = deployed(THING("a", "") THING("b", "within: '${a.id}'", WITH("a")));
    assert_int_equal(run(stage, THING("b", "") THING("a", "", WITH("b")), "--target a"),
                     OUTCOME_DONE);
    stage_command(stage, COMMAND_DESTROY);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_contains(stage->cloud->calls->str, "delete ");
    assert_next_steps(stage, "");
}

#define ANCHORED(name) THING("a", "name: " name) THING("b", "anchor: '${a.name}'")

TEST(going_back_to_an_old_objects_key_takes_down_what_still_holds_it)
{
    g_autoptr(Stage) stage = deployed(ANCHORED("one"));
    run_partly(stage, ANCHORED("two"), 2);
    assert_int_equal(run(stage, ANCHORED("one"), ""), OUTCOME_DONE);
}

TEST(what_is_left_out_keeps_its_global_key_when_its_provider_is_dropped)
{
    g_autoptr(Stage) stage = deployed(PROVIDER("p", "") THING("a", "name: one", BY("p")));
    scratch_write(stage->directory, "belay.types.yaml", CLOUD_GLOBAL_TYPES);
    stage_program(stage, THING("b", "name: one"));
    assert_true(plan_is_blocked(stage_plan(stage, "--target b")));
}

TEST(an_object_keeps_its_old_entry_while_its_users_know_no_other)
{
    g_autoptr(Stage) stage = deployed(THING("old", "") THING("b", "holds: ['${old.id}']"));
    stage->options.continue_on_error = TRUE;
    run_partly(stage, THING("new", "note: 1", "import: id-1") THING("b", "holds: ['${new.id}']"),
               1);
    assert_next_steps(stage, "update new, forget old, ");
}

TEST(the_advice_on_a_twin_names_its_entry_as_the_state_has_it)
{
    g_autoptr(Stage) stage =
        deployed(PROVIDER("p", "token: t") THING("a", "", BY("p")) THING("b", "", AFTER("a")));
    stage_program(stage, THING("a", "", "import: id-2") THING("c", "", "import: id-1"));
    assert_next_plan_asks(stage);
    assert_contains(((const Hazard *)stage->plan->hazards->pdata[0])->fixes->pdata[0],
                    "state rm a;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_object_that_an_unfinished_run_imported_is_not_deleted_under_its_old_name),
        cmocka_unit_test(
            a_user_that_an_unfinished_run_did_not_reach_still_holds_the_imported_object),
        cmocka_unit_test(an_object_that_a_targeted_run_imported_is_not_deleted_under_its_old_name),
        cmocka_unit_test(an_object_that_is_imported_is_not_deleted_by_the_replace_that_gives_it_up),
        cmocka_unit_test(an_import_between_the_halves_of_a_replace_creates_nothing),
        cmocka_unit_test(an_object_that_a_targeted_create_returned_is_not_deleted_unasked),
        cmocka_unit_test(an_object_that_was_adopted_is_not_deleted_unasked_under_its_old_name),
        cmocka_unit_test(adopting_the_same_id_in_another_region_keeps_the_old_entry),
        cmocka_unit_test(an_old_object_is_still_retained_when_its_replace_is_cut_short),
        cmocka_unit_test(what_goes_with_an_old_object_is_still_replaced_when_the_run_is_cut_short),
        cmocka_unit_test(what_goes_with_a_new_object_needs_no_delete_while_the_old_one_lingers),
        cmocka_unit_test(replace_with_outlasts_a_run_that_is_cut_short_unless_it_is_dropped),
        cmocka_unit_test(what_goes_with_an_object_stays_in_the_state_until_that_is_deleted),
        cmocka_unit_test(an_object_is_not_lost_when_its_providers_unknown_configuration_moves_it),
        cmocka_unit_test(
            a_dropped_object_is_not_lost_when_its_providers_unknown_configuration_moves),
        cmocka_unit_test(an_object_is_not_lost_on_its_way_from_a_provider_that_changes),
        cmocka_unit_test(an_object_is_not_lost_on_its_way_from_a_provider_that_is_deleted),
        cmocka_unit_test(an_object_is_not_deleted_when_the_program_goes_back_on_its_import),
        cmocka_unit_test(
            an_object_that_a_create_returned_is_not_deleted_unasked_when_the_program_goes_back),
        cmocka_unit_test(an_object_is_not_deleted_when_its_import_is_left_out),
        cmocka_unit_test(an_object_is_not_deleted_unasked_when_another_provider_is_to_import_it),
        cmocka_unit_test(an_object_keeps_its_old_entry_until_it_is_imported),
        cmocka_unit_test(a_replace_asks_before_it_deletes_what_others_know_by_its_old_name),
        cmocka_unit_test(an_import_runs_while_its_name_has_two_old_objects),
        cmocka_unit_test(retaining_an_imported_object_does_not_retain_the_one_that_it_displaces),
        cmocka_unit_test(replace_with_outlasts_the_run_that_adds_it),
        cmocka_unit_test(replace_with_outlasts_a_run_that_leaves_it_out),
        cmocka_unit_test(what_goes_with_an_object_keeps_its_provider_until_that_is_deleted),
        cmocka_unit_test(what_is_within_an_old_object_is_not_taken_to_go_with_its_successor),
        cmocka_unit_test(objects_that_the_state_has_going_with_each_other_are_deleted),
        cmocka_unit_test(going_back_to_an_old_objects_key_takes_down_what_still_holds_it),
        cmocka_unit_test(what_is_left_out_keeps_its_global_key_when_its_provider_is_dropped),
        cmocka_unit_test(an_object_keeps_its_old_entry_while_its_users_know_no_other),
        cmocka_unit_test(the_advice_on_a_twin_names_its_entry_as_the_state_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
