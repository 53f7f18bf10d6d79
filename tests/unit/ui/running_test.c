#include "tests/unit/ui/console.h"

#include "tests/support/plans.h"

static void assert_cannot_run(Console *console, const char *reason)
{
    console_press(console, "X");
    assert_contains(console_screen(console), reason);
    console_press(console, "y .");
    assert_int_equal(console_count(console, REQUEST_RUN), 0);
}

static Console *paused(void)
{
    Console *console = console_reviewing();
    console_press(console, "X .");
    console_emit_step(console, 0, STEP_READY, NULL);
    console_emit_step(console, 1, STEP_READY, NULL);
    return console;
}

static void finish(Console *console, Outcome outcome, const char *text)
{
    console_emit(console, (Event){EVENT_FINISHED, .outcome = outcome, .text = (char *)text});
}

TEST(only_the_confirmation_runs_and_it_runs_the_plan_on_screen)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "y . X enter space n ctrl-d j G tab c");
    assert_int_equal(console_count(console, REQUEST_RUN), 0);
    console_press(console, "y");
    assert_ptr_equal(console_last(console, REQUEST_RUN)->plan, console->app->browser->plan);
    assert_false(console_last(console, REQUEST_RUN)->paused);
    assert_false(console_last(console, REQUEST_RUN)->allow_unforeseen);
}

TEST(pasted_text_is_never_keys)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "X");
    console_input(console, (Gesture){GESTURE_PASTED, .key = 'y'});
    assert_int_equal(console_count(console, REQUEST_RUN), 0);
}

TEST(nothing_runs_before_a_decision_is_answered)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "s");
    assert_true(app_holds_keys(console->app));
    console_wait(console, 1000);
    assert_false(app_holds_keys(console->app));
    assert_cannot_run(console, "Still planning");
}

TEST(a_preview_cannot_run)
{
    g_autoptr(Console) console = console_reviewing();
    console->options.preview = TRUE;
    assert_cannot_run(console, "preview");
}

TEST(a_blocked_plan_cannot_run)
{
    g_autoptr(Console) console = console_new();
    Plan *plan = sample_plan_unsealed(NULL);
    plan_add_hazard(plan, HAZARD_PROTECTED, TRUE, "db is protected");
    plan_seal(plan);
    console_show(console, plan);
    assert_cannot_run(console, "blocks the run");
}

TEST(a_plan_beyond_the_saved_one_cannot_run)
{
    g_autoptr(Plan) approved = test_plan_new();
    plan_seal(approved);
    g_autoptr(Console) console = console_new();
    console->options.approved = approved;
    console_answer(console);
    assert_contains(console_screen(console), "Not in the saved plan");
    console_press(console, "esc");
    assert_cannot_run(console, "saved plan");
}

TEST(a_screen_too_small_to_show_the_confirmation_cannot_confirm)
{
    g_autoptr(Console) console = console_reviewing();
    console->width = 20;
    assert_cannot_run(console, "too small");
}

TEST(the_operator_chooses_which_ready_step_goes_next)
{
    g_autoptr(Console) console = paused();
    assert_true(console_last(console, REQUEST_RUN)->paused);
    console_press(console, ".");
    assert_int_equal(console_last(console, REQUEST_NEXT)->step, ANY_STEP);
    console_press(console, "j .");
    assert_int_equal(console_last(console, REQUEST_NEXT)->step, 1);
    console_emit_step(console, 1, STEP_STARTED, NULL);
    console_press(console, "j -");
    assert_int_equal(console_last(console, REQUEST_SKIP)->step, 2);
}

TEST(a_breakpoint_follows_its_step_into_a_new_order)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "b s");
    console_answer(console);
    console_press(console, "X B y");
    const PlanResource *db = test_named(console->app->draft->plan, "db");
    assert_int_equal(console_last(console, REQUEST_BREAK)->step, db->delete_step->id);
    assert_true(console_last(console, REQUEST_BREAK_DELETES)->on);
}

TEST(a_failed_step_is_selected_and_can_be_retried)
{
    g_autoptr(Console) console = paused();
    console_press(console, "G");
    console_emit_step(console, 1, STEP_FAILED, "access denied");
    assert_contains(console_screen(console), "access denied");
    console_press(console, "r");
    assert_int_equal(console_last(console, REQUEST_RETRY)->step, 1);
}

TEST(a_retry_clears_the_failure_from_the_header)
{
    g_autoptr(Console) console = paused();
    console_emit_step(console, 1, STEP_FAILED, "access denied");
    console_emit(console, (Event){EVENT_PAUSED, .text = (char *)"a step failed"});
    assert_contains(console_screen(console), "Paused: a step failed");
    console_emit_step(console, 1, STEP_STARTED, NULL);
    assert_null(strstr(console_screen(console), "a step failed"));
}

TEST(a_decision_while_paused_stops_plans_and_needs_a_new_confirmation)
{
    g_autoptr(Console) console = paused();
    console_press(console, "j s");
    assert_int_equal(console_count(console, REQUEST_STOP), 1);
    assert_int_equal(console_count(console, REQUEST_PLAN), 1);
    finish(console, OUTCOME_STOPPED, NULL);
    assert_string_equal(console_flags(console), "--create-first db");
    console_answer(console);
    assert_int_equal(app_context(console->app), IN_REVIEW);
    assert_int_equal(console_count(console, REQUEST_RUN), 1);
}

TEST(a_plan_that_has_partly_run_is_planned_again_even_if_the_decision_is_refused)
{
    g_autoptr(Console) console = paused();
    console_press(console, "j s");
    finish(console, OUTCOME_STOPPED, NULL);
    console_emit(console, (Event){EVENT_REFUSED, .text = "a cycle"});
    assert_int_equal(console_count(console, REQUEST_REPLAN), 1);
}

TEST(a_departure_shows_the_difference_and_waits_for_new_approval)
{
    g_autoptr(Console) console = paused();
    finish(console, OUTCOME_DEPARTED, "cache would now be deleted");
    Plan *plan = sample_plan_unsealed(NULL);
    test_step(plan, ACTION_DELETE, test_resource(plan, "surprise", "aws_vpc", ACTION_DELETE), NULL,
              WAIT_DEPENDENT);
    plan_seal(plan);
    console_show(console, plan);
    assert_contains(console_screen(console), "cache would now be deleted");
    assert_contains(console_screen(console), "≠ ");
    console_press(console, "y");
    assert_int_equal(console_count(console, REQUEST_RUN), 1);
}

TEST(the_first_interrupt_stops_and_the_second_cancels)
{
    g_autoptr(Console) console = paused();
    console_press(console, "ctrl-c");
    assert_int_equal(console_count(console, REQUEST_STOP), 1);
    assert_int_equal(console_count(console, REQUEST_CANCEL), 0);
    console_press(console, "ctrl-c");
    assert_int_equal(console_count(console, REQUEST_CANCEL), 1);
}

TEST(quitting_waits_for_running_steps_and_reports_them)
{
    g_autoptr(Console) console = paused();
    console_emit_step(console, 0, STEP_STARTED, NULL);
    console_press(console, "q q");
    assert_false(app_is_over(console->app));
    assert_int_equal(console_count(console, REQUEST_CANCEL), 0);
    console_emit_step(console, 0, STEP_DONE, NULL);
    finish(console, OUTCOME_STOPPED, NULL);
    assert_true(app_is_over(console->app));

    ReviewResult result;
    assert_true(app_result(console->app, &result, NULL));
    assert_int_equal(result.finished->outcome, OUTCOME_STOPPED);
    assert_int_equal(progress_settled(result.progress), 1);
    plan_unref(result.plan);
    event_free(result.finished);
    progress_free(result.progress);
}

TEST(a_new_passphrase_is_masked_and_asked_for_twice)
{
    g_autoptr(Console) console = paused();
    console_emit(console,
                 (Event){EVENT_FINISHED, .outcome = OUTCOME_PASSPHRASE, .new_passphrase = TRUE});
    console_type(console, "quixy");
    assert_lacks(console_screen(console), "quixy");
    console_type(console, "\rother\r");
    assert_contains(console_screen(console), "not the same");
    console_type(console, "quixy\rquixy\r");
    assert_string_equal(console_last(console, REQUEST_PASSPHRASE)->text, "quixy");
    assert_int_equal(console_count(console, REQUEST_RUN), 2);
    assert_true(console_last(console, REQUEST_RUN)->paused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_confirmation_runs_and_it_runs_the_plan_on_screen),
        cmocka_unit_test(pasted_text_is_never_keys),
        cmocka_unit_test(nothing_runs_before_a_decision_is_answered),
        cmocka_unit_test(a_preview_cannot_run),
        cmocka_unit_test(a_blocked_plan_cannot_run),
        cmocka_unit_test(a_plan_beyond_the_saved_one_cannot_run),
        cmocka_unit_test(a_screen_too_small_to_show_the_confirmation_cannot_confirm),
        cmocka_unit_test(the_operator_chooses_which_ready_step_goes_next),
        cmocka_unit_test(a_breakpoint_follows_its_step_into_a_new_order),
        cmocka_unit_test(a_failed_step_is_selected_and_can_be_retried),
        cmocka_unit_test(a_retry_clears_the_failure_from_the_header),
        cmocka_unit_test(a_decision_while_paused_stops_plans_and_needs_a_new_confirmation),
        cmocka_unit_test(
            a_plan_that_has_partly_run_is_planned_again_even_if_the_decision_is_refused),
        cmocka_unit_test(a_departure_shows_the_difference_and_waits_for_new_approval),
        cmocka_unit_test(the_first_interrupt_stops_and_the_second_cancels),
        cmocka_unit_test(quitting_waits_for_running_steps_and_reports_them),
        cmocka_unit_test(a_new_passphrase_is_masked_and_asked_for_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
