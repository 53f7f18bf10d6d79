/* Creates that return an object which the run is also to delete. */
#include "base/each.h"
#include "tests/unit/engine/stage.h"

#define AFTER(name) "dependsOn: ['${" name "}']"
#define OLD_ID "id-1"

/* `old` is gone from the program, and every create returns its object. */
static Stage *haunted(const char *resources, const char *flags)
{
    Stage *stage = stage_new();
    stage_deploy(stage, THING("old", "name: x"));
    stage->cloud->reused_id = OLD_ID;
    stage_program(stage, resources);
    assert_non_null(stage_plan(stage, flags));
    return stage;
}

static guint step_of(const Stage *stage, const char *name)
{
    FOR_EACH (const PlanStep, step, stage->plan->steps)
        if (g_str_equal(step->resource->name, name))
            return step->id;
    fail_msg("%s has no step", name);
    return 0;
}

static void await_status(Stage *stage, const char *name, StepStatus status)
{
    while (TRUE) {
        g_autoptr(Event) event = stage_receive(stage);
        assert_int_not_equal(event->kind, EVENT_FINISHED);
        if (event->kind == EVENT_STEP && event->step == step_of(stage, name) &&
            event->status == status)
            return;
    }
}

static void run_step(Stage *stage, const char *name, StepStatus result)
{
    stage_send(stage, &(Request){.kind = REQUEST_NEXT, .step = step_of(stage, name)});
    await_status(stage, name, result);
}

/* The step is either taken up again, or a warning says that it is not. */
static void assert_retry_is_refused(Stage *stage, const char *name)
{
    stage_send(stage, &(Request){.kind = REQUEST_RETRY, .step = step_of(stage, name)});
    while (TRUE) {
        g_autoptr(Event) event = stage_receive(stage);
        assert_false(event->kind == EVENT_STEP && event->step == step_of(stage, name));
        if (event->kind == EVENT_DIAGNOSTIC && strstr(event->text, "cannot be retried"))
            return;
    }
}

TEST(a_failed_delete_is_not_retried_once_a_create_has_returned_its_object)
{
    g_autoptr(Stage) stage = haunted(THING("new", "name: x") THING("later", ""),
                                     "--create-first new --order delete:old,create:later");
    stage->cloud->fails_in = 1;
    stage_send(stage,
               &(Request){REQUEST_RUN, .plan = stage->plan, .paused = TRUE, .attended = TRUE});
    run_step(stage, "old", STEP_FAILED);
    run_step(stage, "new", STEP_DONE);
    assert_retry_is_refused(stage, "old");

    stage_command(stage, COMMAND_UP);
    assert_non_null(cloud_get(stage->cloud, OLD_ID));
    assert_non_null(stage_plan(stage, "--create-first new"));
    g_autofree char *steps = stage_steps(stage);
    assert_string_equal(steps, "create later, ");
}

static void overtake_delete(Stage *stage)
{
    g_mutex_lock(&stage->cloud->delete_lock);
    stage_send(stage,
               &(Request){REQUEST_RUN, .plan = stage->plan, .paused = TRUE, .attended = TRUE});
    run_step(stage, "old", STEP_STARTED);
    run_step(stage, "new", STEP_DONE);
    g_mutex_unlock(&stage->cloud->delete_lock);
}

static void assert_overtaken_delete_is_held(const char *resources)
{
    g_autoptr(Stage) stage =
        haunted(resources, "--create-first new --order delete:old,create:later");
    stage->cloud->fails_in = 2;
    overtake_delete(stage);
    await_status(stage, "old", STEP_FAILED);
    assert_retry_is_refused(stage, "old");

    stage_command(stage, COMMAND_UP);
    assert_non_null(cloud_get(stage->cloud, OLD_ID));
    assert_non_null(stage_plan(stage, "--create-first new"));
    assert_true(plan_is_blocked(stage->plan));
}

TEST(a_delete_that_was_under_way_when_a_create_returned_its_id_awaits_a_decision)
{
    assert_overtaken_delete_is_held(THING("new", "name: x") THING("later", ""));
    assert_overtaken_delete_is_held(THING("new", "") THING("later", ""));
}

TEST(a_run_is_not_done_if_a_delete_may_have_taken_the_new_object)
{
    g_autoptr(Stage) stage = haunted(THING("new", "name: x") THING("later", ""),
                                     "--create-first new --order delete:old,create:later");
    overtake_delete(stage);
    stage_send(stage, &(Request){.kind = REQUEST_STOP});

    g_autoptr(Event) event = NULL;
    while ((event = stage_receive(stage))->kind != EVENT_FINISHED)
        event_free(event);
    assert_int_equal(event->outcome, OUTCOME_DEPARTED);
    assert_contains(event->text, "the new new has the same id as the old old");
}

/* The first create puts the old object in doubt, and the second drops its entry. */
TEST(a_third_create_with_the_same_id_finds_the_old_entry_gone)
{
    g_autoptr(Stage) stage =
        haunted(THING("a", "") THING("b", "name: x", AFTER("a")) THING("c", "", AFTER("b")),
                "--create-first b");
    assert_int_equal(stage_run(stage), OUTCOME_DEPARTED);
    assert_string_equal(stage->cloud->calls->str, "create a, create b, create c, ");

    assert_non_null(stage_plan(stage, "--create-first b"));
    g_autofree char *steps = stage_steps(stage);
    assert_lacks(steps, "delete old");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_delete_is_not_retried_once_a_create_has_returned_its_object),
        cmocka_unit_test(
            a_delete_that_was_under_way_when_a_create_returned_its_id_awaits_a_decision),
        cmocka_unit_test(a_run_is_not_done_if_a_delete_may_have_taken_the_new_object),
        cmocka_unit_test(a_third_create_with_the_same_id_finds_the_old_entry_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
