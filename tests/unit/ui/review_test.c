#include "tests/unit/ui/console.h"

#include "base/secrets.h"
#include "tests/support/plans.h"

#define LONG_NAME "access-logs-of-the-storefront-in-the-primary-region-2"

static const char *selected(const Console *console)
{
    return console->app->browser->resource->name;
}

static void decide_by(Console *console, const char *keys)
{
    console_press(console, keys);
    console_answer(console);
}

TEST(the_riskiest_change_is_selected_first)
{
    g_autoptr(Console) console = console_reviewing();
    assert_string_equal(selected(console), "db");
}

TEST(jumps_follow_edges_and_reach_the_root)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "h");
    assert_string_equal(selected(console), "subnet");
    console_press(console, "l j enter");
    assert_string_equal(selected(console), "負荷分散-café");
    console_press(console, "o");
    assert_string_equal(selected(console), "vpc");
}

TEST(moving_in_steps_moves_the_graph)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "tab G");
    const Browser *browser = console->app->browser;
    assert_string_equal(outline_row(browser->outline, browser->graph.row)->resource->name, "logs");
}

TEST(switching_back_leaves_no_decision)
{
    g_autoptr(Console) console = console_reviewing();
    decide_by(console, "s");
    assert_string_equal(console_flags(console), "--create-first db");
    assert_string_equal(selected(console), "db");
    decide_by(console, "s");
    assert_string_equal(console_flags(console), "");
}

TEST(switching_back_is_said_outright_where_dropping_the_decision_is_not_enough)
{
    g_autoptr(Console) console = console_reviewing();
    decide_by(console, "s");
    console_press(console, "s");
    Plan *stubborn = sample_plan_unsealed(NULL);
    ((PlanResource *)test_named(stubborn, "db"))->strategy = STRATEGY_CREATE_FIRST;
    plan_seal(stubborn);
    console_show(console, stubborn);
    assert_string_equal(console_flags(console), "--delete-first db");
}

TEST(a_plain_delete_toggles_delete_first)
{
    g_autoptr(Console) console = console_reviewing();
    console_select(console, "logs");
    console_press(console, "s");
    assert_string_equal(console_flags(console), "--delete-first logs");
}

TEST(decisions_apply_to_a_cascade_or_to_marks)
{
    g_autoptr(Console) console = console_reviewing();
    decide_by(console, "S");
    assert_string_equal(console_flags(console),
                        "--create-first vpc --create-first subnet --create-first db");
    decide_by(console, "S");
    assert_string_equal(console_flags(console), "");
    decide_by(console, "space h space x");
    assert_string_equal(console_flags(console), "--exclude subnet --exclude db");
    decide_by(console, "x");
    assert_string_equal(console_flags(console), "");
}

TEST(every_decision_has_a_key)
{
    static const char *const CASES[][3] = {
        {"zone", "T", "--replace zone"},
        {"db", "t", "--target db"},
        {"vpc", "i enter", "--ignore vpc:cidr_block"},
        {"vpc", "i j enter", "--ignore vpc:tags.team"},
        {"logs", "R", "--rename logs=" LONG_NAME},
        {"db", "F enter", "--exclude db"},
        {"db", ">", "--order delete:subnet,delete:db"},
        {"subnet", "<", "--order delete:subnet,delete:db"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Console) console = console_reviewing();
        console_select(console, CASES[i][0]);
        console_press(console, CASES[i][1]);
        assert_string_equal(console_flags(console), CASES[i][2]);
    }
}

TEST(undo_and_redo_walk_the_history)
{
    g_autoptr(Console) console = console_reviewing();
    decide_by(console, "s");
    decide_by(console, "t");
    decide_by(console, "u");
    assert_string_equal(console_flags(console), "--create-first db");
    decide_by(console, "u");
    assert_string_equal(console_flags(console), "");
    decide_by(console, "U");
    assert_string_equal(console_flags(console), "--create-first db");
    decide_by(console, "x");
    console_press(console, "U");
    assert_contains(console_screen(console), "nothing to redo");
}

TEST(a_refusal_gives_its_reason_and_leaves_no_history)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, ">");
    console_emit(console, (Event){EVENT_REFUSED, .text = "db uses subnet until then"});
    assert_contains(console_screen(console), "db uses subnet until then");
    console_press(console, "esc u");
    assert_contains(console_screen(console), "nothing to undo");
}

TEST(the_other_order_is_asked_for_only_once_the_selection_rests)
{
    g_autoptr(Console) console = console_reviewing();
    for (int i = 0; i < 10; i++) {
        console_press(console, i % 2 ? "j" : "k");
        console_wait(console, 30);
    }
    assert_int_equal(console_count(console, REQUEST_WHAT_IF), 0);
    console_wait(console, 200);
    console_answer(console);
    assert_int_equal(console_count(console, REQUEST_WHAT_IF), 1);
    assert_contains(console_screen(console), "nothing goes down");
    assert_true(app_next_tick(console->app) == G_MAXINT64);
}

TEST(search_finds_folded_values_and_never_a_secret)
{
    g_autoptr(Console) console = console_reviewing();
    console_type(console, "/SHOP.example");
    assert_string_equal(selected(console), "zone");
    console_press(console, "esc");
    console_type(console, "/hunter2");
    assert_int_equal(console->app->browser->match_count, 0);
    console_press(console, "ctrl-u");
    console_type(console, "plain-new");
    assert_int_equal(console->app->browser->match_count, 0);
}

/* 1,500 creates, r0 to r1499, with a decision for each. */
static Console *console_with_large_plan(void)
{
    Console *console = console_new();
    Plan *plan = test_plan_new();
    for (guint i = 0; i < 1500; i++) {
        g_autofree char *name = g_strdup_printf("r%u", i);
        Decision decision = {DECISION_TARGET,
                             .name = test_resource(plan, name, "aws_vpc", ACTION_CREATE)->name};
        g_array_append_val(plan->decisions, decision);
    }
    plan_seal(plan);
    console_show(console, plan);
    return console;
}

TEST(a_search_is_prepared_between_keys_and_misses_nothing_if_typed_sooner)
{
    g_autoptr(Console) console = console_with_large_plan();
    console_press(console, "/");
    console_wait(console, 0);
    assert_int_equal(app_next_tick(console->app), console->app->now);
    console_type(console, "r1499");
    assert_string_equal(selected(console), "r1499");
    assert_int_equal(app_next_tick(console->app), G_MAXINT64);
}

TEST(a_long_list_of_decisions_says_that_it_is_cut_and_is_copied_whole)
{
    g_autoptr(Console) console = console_with_large_plan();
    console_press(console, "D");
    assert_contains(console_screen(console), "Only the first 1000 of 1500 decisions");
    console_press(console, "Y");
    assert_contains(console->effect.text, "--target r1498 --target r1499");
}

TEST(search_prefers_a_name_to_a_value)
{
    g_autoptr(Console) console = console_reviewing();
    console_type(console, "/subnet\r");
    assert_string_equal(selected(console), "subnet");
    console_press(console, "n");
    assert_string_equal(selected(console), "db");
}

TEST(neither_side_of_a_secret_is_shown_or_copied)
{
    g_autoptr(Console) console = console_reviewing();
    console->height = 50;
    for (int tab = 0; tab < TAB_COUNT; tab++) {
        console_press(console, "] Y");
        assert_lacks(console->effect.text, "hunter2");
        assert_lacks(console->effect.text, "plain-new");
        assert_lacks(console_screen(console), "hunter2");
        assert_lacks(console_screen(console), "plain-new");
    }
    console_press(console, "3 Y");
    assert_contains(console->effect.text, "5432");
}

TEST(a_filter_says_how_many_destructive_steps_it_hides)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "f j j enter");
    assert_int_equal(console->app->browser->outline->rows->len, 1);
    assert_string_equal(selected(console), "logs");
    assert_contains(console_screen(console), "hides 3 destructive steps");
    console_press(console, "esc");
    assert_lacks(console_screen(console), "hides");
}

TEST(a_folded_component_still_counts_what_it_destroys)
{
    g_autoptr(Console) console = console_reviewing();
    console->width = 160;
    console_select(console, "site");
    console_press(console, "enter");
    assert_contains(console_screen(console), "2, 1 destroyed");
}

TEST(the_editor_opens_at_the_cause_and_then_it_plans_again)
{
    g_autoptr(Console) console = console_reviewing();
    console_press(console, "o e");
    assert_int_equal(console->effect.kind, EFFECT_EDIT);
    assert_string_equal(console->effect.position.file, "Pulumi.dev.yaml");
    app_edited(console->app, NULL);
    assert_int_equal(console_count(console, REQUEST_REPLAN), 1);
}

TEST(a_click_selects_a_row)
{
    g_autoptr(Console) console = console_reviewing();
    console_screen(console);
    Rect content = pane_content(console->app->layout.panes[PANE_GRAPH]);
    console_input(console, (Gesture){GESTURE_CLICK, .x = content.x, .y = content.y});
    assert_string_equal(selected(console), "vpc");
}

static Console *after_a_crash(void)
{
    Console *console = console_new();
    Plan *plan = test_plan_new();
    test_resource(plan, "a", "aws_vpc", ACTION_CREATE)->interrupted = "creating";
    test_resource(plan, "b", "aws_vpc", ACTION_CREATE)->interrupted = "creating";
    plan_seal(plan);
    console_show(console, plan);
    return console;
}

TEST(a_search_typed_while_planning_settles_no_operation)
{
    g_autoptr(Console) console = console_new();
    console_type(console, "/bo");
    Plan *plan = test_plan_new();
    test_resource(plan, "body", "aws_vpc", ACTION_CREATE)->interrupted = "creating";
    plan_seal(plan);
    console_show(console, plan);
    console_type(console, "dy");
    assert_int_equal(console_count(console, REQUEST_RESOLVE), 0);
    assert_int_equal(console->app->browser->match_count, 1);
}

TEST(no_copy_of_a_secret_is_found_or_shown)
{
    secrets_remember("open\"sesame");
    secrets_remember("swordfish");
    Plan *plan = test_plan_new();
    PlanResource *door = test_resource(plan, "door", "aws_vpc", ACTION_UPDATE);
    test_change(door, "word", "'was swordfish'", "'successor'");
    test_change(door, "tags.swordfish", "'a'", "'b'");
    test_root(door, CAUSE_CODE, "tags.swordfish", NULL);
    door->outputs = test_value("{'word': 'successor'}");
    door->inputs = value_new_map();
    value_map_take(door->inputs, "policy", value_new_string("{\"key\": \"open\\\"sesame\"}"));
    plan_add_hazard(plan, HAZARD_COLLISION, FALSE, "two claim swordfish");
    plan_seal(plan);
    g_autoptr(Console) console = console_new();
    console_show(console, plan);

    static const char *const VIEWS[] = {"1", "2", "3", "i", "esc !"};
    for (gsize i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        console_press(console, VIEWS[i]);
        assert_null(strstr(console_screen(console), "swordfish"));
        assert_null(strstr(console_screen(console), "successor"));
    }
    console_press(console, "esc");
    console_type(console, "/sesame");
    assert_int_equal(console->app->browser->match_count, 0);
}

TEST(open_operations_come_first_and_can_be_adopted)
{
    g_autoptr(Console) console = after_a_crash();
    assert_contains(console_screen(console), "cut short");
    console_press(console, "j a");
    console_type(console, "vpc-42 ");
    console_press(console, "enter");
    assert_string_equal(console_last(console, REQUEST_RESOLVE)->text, "vpc-42");
    assert_true(g_str_has_suffix(console_last(console, REQUEST_RESOLVE)->name, "::b"));
}

TEST(many_operations_are_discarded_at_once_after_a_yes)
{
    g_autoptr(Console) console = after_a_crash();
    console_press(console, "M d enter space");
    assert_int_equal(console_count(console, REQUEST_RESOLVE), 0);
    console_press(console, "y");
    assert_int_equal(console_count(console, REQUEST_RESOLVE), 2);
    assert_null(console_last(console, REQUEST_RESOLVE)->text);
}

TEST(a_bad_flag_ends_the_review_with_its_error)
{
    g_autoptr(Console) console = console_new();
    console_emit(console, (Event){EVENT_REFUSED, .code = BELAY_ERROR_USAGE,
                                  .text = "no resource is called x"});
    assert_true(app_is_over(console->app));
    g_autoptr(GError) error = NULL;
    ReviewResult result;
    assert_false(app_result(console->app, &result, &error));
    assert_string_equal(error->message, "no resource is called x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_riskiest_change_is_selected_first),
        cmocka_unit_test(jumps_follow_edges_and_reach_the_root),
        cmocka_unit_test(moving_in_steps_moves_the_graph),
        cmocka_unit_test(switching_back_leaves_no_decision),
        cmocka_unit_test(switching_back_is_said_outright_where_dropping_the_decision_is_not_enough),
        cmocka_unit_test(a_plain_delete_toggles_delete_first),
        cmocka_unit_test(decisions_apply_to_a_cascade_or_to_marks),
        cmocka_unit_test(every_decision_has_a_key),
        cmocka_unit_test(undo_and_redo_walk_the_history),
        cmocka_unit_test(a_refusal_gives_its_reason_and_leaves_no_history),
        cmocka_unit_test(the_other_order_is_asked_for_only_once_the_selection_rests),
        cmocka_unit_test(search_finds_folded_values_and_never_a_secret),
        cmocka_unit_test(a_search_is_prepared_between_keys_and_misses_nothing_if_typed_sooner),
        cmocka_unit_test(a_long_list_of_decisions_says_that_it_is_cut_and_is_copied_whole),
        cmocka_unit_test(search_prefers_a_name_to_a_value),
        cmocka_unit_test(neither_side_of_a_secret_is_shown_or_copied),
        cmocka_unit_test(a_filter_says_how_many_destructive_steps_it_hides),
        cmocka_unit_test(a_folded_component_still_counts_what_it_destroys),
        cmocka_unit_test(the_editor_opens_at_the_cause_and_then_it_plans_again),
        cmocka_unit_test(a_click_selects_a_row),
        cmocka_unit_test(a_search_typed_while_planning_settles_no_operation),
        cmocka_unit_test(no_copy_of_a_secret_is_found_or_shown),
        cmocka_unit_test(open_operations_come_first_and_can_be_adopted),
        cmocka_unit_test(many_operations_are_discarded_at_once_after_a_yes),
        cmocka_unit_test(a_bad_flag_ends_the_review_with_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
