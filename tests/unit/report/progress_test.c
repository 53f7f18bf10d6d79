#include "report/progress.h"

#include "base/each.h"
#include "plan/outage.h"
#include "tests/support/check.h"
#include "tests/support/plans.h"

#define SECOND ((gint64)G_USEC_PER_SEC)

static Plan *cascade_with_history(double seconds)
{
    Plan *plan = test_plan_cascade();
    FOR_EACH (PlanStep, step, plan->steps)
        step->expected_seconds = seconds;
    return plan;
}

static void move(Progress *progress, const PlanStep *step, StepStatus status, gint64 time)
{
    Event event = {
        .kind = EVENT_STEP, .step = step->id, .status = status, .op = step->op, .time = time};
    progress_apply(progress, &event);
}

TEST(the_resource_deleted_first_is_down_longest)
{
    g_autoptr(Plan) plan = cascade_with_history(10);
    g_autoptr(GArray) outages = plan_outages(plan);
    assert_int_equal(outages->len, 3);
    const Outage *longest = &g_array_index(outages, Outage, 0);
    assert_string_equal(longest->resource->name, "db");
    assert_int_equal(longest->waves, 6);
    assert_float_equal(longest->seconds, 60, 0.001);
    assert_float_equal(g_array_index(outages, Outage, 2).seconds, 20, 0.001);
    assert_float_equal(plan_expected_seconds(plan), 60, 0.001);
}

TEST(creating_first_takes_nothing_down)
{
    g_autoptr(Plan) plan = test_plan_chain(3);
    g_autoptr(GArray) outages = plan_outages(plan);
    assert_int_equal(outages->len, 0);
}

TEST(time_left_follows_history)
{
    g_autoptr(Plan) plan = cascade_with_history(10);
    g_autoptr(Progress) progress = progress_new(plan, SECOND);
    move(progress, plan->steps->pdata[0], STEP_STARTED, SECOND);
    assert_float_equal(progress_seconds_left(progress, 5 * SECOND), 56, 0.001);
}

TEST(time_left_follows_the_pace_when_history_is_far_off)
{
    g_autoptr(Plan) plan = cascade_with_history(0.1);
    g_autoptr(Progress) progress = progress_new(plan, SECOND);
    for (guint i = 0; i < 3; i++) {
        move(progress, plan->steps->pdata[i], STEP_STARTED, (1 + 10 * (gint64)i) * SECOND);
        move(progress, plan->steps->pdata[i], STEP_DONE, (11 + 10 * (gint64)i) * SECOND);
    }
    assert_in_range((guint)progress_seconds_left(progress, 31 * SECOND), 20, 30);
}

TEST(with_no_history_time_left_follows_the_pace)
{
    g_autoptr(Plan) plan = test_plan_chain(3);
    g_autoptr(Progress) progress = progress_new(plan, SECOND);
    assert_true(progress_seconds_left(progress, SECOND) < 0);
    move(progress, plan->steps->pdata[0], STEP_STARTED, SECOND);
    move(progress, plan->steps->pdata[0], STEP_DONE, 3 * SECOND);
    assert_float_equal(progress_seconds_left(progress, 3 * SECOND), 10, 0.001);
}

TEST(a_retried_step_is_counted_once)
{
    g_autoptr(Plan) plan = test_plan_chain(1);
    g_autoptr(Progress) progress = progress_new(plan, SECOND);
    const StepStatus statuses[] = {STEP_STARTED, STEP_FAILED, STEP_STARTED, STEP_DONE};
    for (guint i = 0; i < G_N_ELEMENTS(statuses); i++)
        move(progress, plan->steps->pdata[0], statuses[i], SECOND);
    assert_int_equal(progress_settled(progress), 1);
    assert_int_equal(progress->counts[STEP_FAILED], 0);
}

TEST(half_a_replace_counts_as_what_was_done)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autoptr(Progress) progress = progress_new(plan, SECOND);
    move(progress, test_named(plan, "db")->delete_step, STEP_DONE, SECOND);
    move(progress, test_named(plan, "vpc")->delete_step, STEP_DONE, SECOND);
    move(progress, test_named(plan, "vpc")->apply_step, STEP_DONE, SECOND);
    guint counts[ACTION_COUNT];
    progress_summarise(progress, FALSE, counts);
    const guint expected[ACTION_COUNT] = {
        [ACTION_SAME] = 1, [ACTION_REPLACE] = 1, [ACTION_DELETE] = 1};
    assert_memory_equal(counts, expected, sizeof counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_resource_deleted_first_is_down_longest),
        cmocka_unit_test(creating_first_takes_nothing_down),
        cmocka_unit_test(time_left_follows_history),
        cmocka_unit_test(time_left_follows_the_pace_when_history_is_far_off),
        cmocka_unit_test(with_no_history_time_left_follows_the_pace),
        cmocka_unit_test(a_retried_step_is_counted_once),
        cmocka_unit_test(half_a_replace_counts_as_what_was_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
