/* Many steps that wait for many others. */
#include "base/each.h"
#include "plan/outage.h"
#include "report/plan_json.h"
#include "tests/unit/engine/stage.h"

#define MANY 110

static void add_things(GString *text, const char *prefix, int note, const char *options)
{
    for (guint i = 0; i < MANY; i++)
        g_string_append_printf(
            text, "  %s%u: {type: 'cloud:Thing', properties: {note: %d}, options: {%s}}\n", prefix,
            i, note, options);
}

/* Each `b` depends on the hub, which never changes, and that on each `a`. */
static char *hourglass(int note)
{
    GString *text = g_string_new("  hub: {type: 'cloud:Thing', options: {dependsOn: [");
    for (guint i = 0; i < MANY; i++)
        g_string_append_printf(text, "'${a%u}', ", i);
    g_string_append(text, "]}}\n");
    add_things(text, "a", note, "");
    add_things(text, "b", note, "dependsOn: ['${hub}']");
    return g_string_free(text, FALSE);
}

static Stage *updating_around_the_hub(void)
{
    g_autofree char *before = hourglass(1);
    g_autofree char *after = hourglass(2);
    Stage *stage = stage_new();
    stage->options.continue_on_error = TRUE;
    stage_deploy(stage, before);
    stage_program(stage, after);
    assert_non_null(stage_plan(stage, ""));
    return stage;
}

static Stage *swapping_each_a_for_a_b(void)
{
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    add_things(before, "a", 1, "");
    add_things(after, "b", 2, "");
    Stage *stage = stage_new();
    stage_deploy(stage, before->str);
    stage_program(stage, after->str);
    return stage;
}

static void assert_few_waits(const Plan *plan)
{
    FOR_EACH (const PlanStep, step, plan->steps)
        assert_true(step->wait_count <= 1);
}

static void assert_all_before(const Stage *stage, const char *earlier, const char *later)
{
    const char *calls = stage->cloud->calls->str;
    assert_contains(calls, earlier);
    assert_contains(calls, later);
    assert_lacks(strstr(calls, later), earlier);
}

TEST(changes_keep_their_order_through_an_unchanged_resource)
{
    g_autoptr(Stage) stage = updating_around_the_hub();
    assert_few_waits(stage->plan);
    assert_int_equal(plan_waves(stage->plan), 2);

    double seconds[2 * MANY] = {[7] = 3, [MANY] = 2};
    g_autofree double *ends = plan_schedule(stage->plan, seconds);
    assert_true(ends[MANY] == 5);

    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_all_before(stage, "update a", "update b");
}

TEST(one_failure_holds_back_all_that_is_behind_the_junction)
{
    g_autoptr(Stage) stage = updating_around_the_hub();
    stage->cloud->fails_in = MANY / 2;
    assert_int_equal(stage_run(stage), OUTCOME_FAILED);
    assert_lacks(stage->cloud->calls->str, "update b");
    assert_int_equal(stage_plan(stage, "")->steps->len, MANY + 1);
}

TEST(a_listing_of_all_steps_spells_a_junction_out_once)
{
    g_autoptr(Stage) stage = updating_around_the_hub();
    const Plan *plan = stage->plan;
    g_autoptr(GHashTable) listed_by = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) first = plan_waits(plan, plan_step(plan, MANY), listed_by);
    g_autoptr(GArray) second = plan_waits(plan, plan_step(plan, MANY + 1), listed_by);
    g_autoptr(GArray) alone = plan_waits(plan, plan_step(plan, MANY + 1), NULL);
    assert_int_equal(first->len, MANY);
    assert_int_equal(alone->len, MANY);
    assert_int_equal(second->len, 1);
    assert_int_equal(g_array_index(second, Wait, 0).step, MANY);
    assert_int_equal(g_array_index(second, Wait, 0).reason, WAIT_SHARED);
}

static Value *document_of(const Plan *plan)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    plan_json_write(stream, plan, &(PlanJsonStyle){.whole_values = TRUE});
    fclose(stream);
    return value_parse(text, NULL);
}

TEST(shared_waits_keep_their_waves_and_times_in_a_saved_plan)
{
    g_autoptr(Stage) stage = updating_around_the_hub();
    g_autoptr(Value) document = document_of(stage->plan);
    const Value *second = value_at(value_get(document, "steps"), MANY + 1);
    assert_int_equal(value_count(value_get(second, "after")), 1);
    assert_int_equal(value_int(value_at(value_get(second, "after"), 0)), MANY);
    assert_string_equal(value_string(value_at(value_get(second, "reasons"), 0)), "shared");

    g_autoptr(Plan) saved = plan_json_read(document, NULL, NULL);
    assert_int_equal(plan_waves(saved), 2);
    double seconds[2 * MANY] = {[7] = 3, [MANY] = 2, [MANY + 1] = 1};
    g_autofree double *ends = plan_schedule(saved, seconds);
    assert_true(ends[MANY + 1] == 4);
}

TEST(deletes_that_are_moved_ahead_all_run_before_the_creates)
{
    const char *const flags[] = {"--delete-first *", "--order delete:a*,create:b*"};
    for (guint i = 0; i < G_N_ELEMENTS(flags); i++) {
        g_autoptr(Stage) stage = swapping_each_a_for_a_b();
        assert_few_waits(stage_plan(stage, flags[i]));
        assert_int_equal(stage_run(stage), OUTCOME_DONE);
        assert_all_before(stage, "delete a", "create b");
    }
}

TEST(deletes_at_the_end_can_be_ordered_by_globs)
{
    g_autoptr(Stage) stage = swapping_each_a_for_a_b();
    assert_int_equal(plan_waves(stage_plan(stage, "--order delete:a1?,delete:a2?")), 3);
}

TEST(a_cycle_through_an_order_of_globs_names_only_steps)
{
    g_autoptr(Stage) stage = swapping_each_a_for_a_b();
    assert_null(stage_plan(stage, "--order create:b1,delete:a1 --order delete:a*,create:b*"));
    assert_string_equal(stage->refusal, "--order 'delete:a*,create:b*' would make a cycle:\n"
                                        "  delete a1 before create b1: you decided so\n"
                                        "  create b1 before delete a1: you decided so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_keep_their_order_through_an_unchanged_resource),
        cmocka_unit_test(one_failure_holds_back_all_that_is_behind_the_junction),
        cmocka_unit_test(a_listing_of_all_steps_spells_a_junction_out_once),
        cmocka_unit_test(shared_waits_keep_their_waves_and_times_in_a_saved_plan),
        cmocka_unit_test(deletes_that_are_moved_ahead_all_run_before_the_creates),
        cmocka_unit_test(deletes_at_the_end_can_be_ordered_by_globs),
        cmocka_unit_test(a_cycle_through_an_order_of_globs_names_only_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
