/* Random keys, clicks, sizes and events. MONKEY_SEEDS in the environment runs more of them. */
#include "tests/unit/ui/console.h"

#include "tests/support/plans.h"

enum {
    SEEDS = 40,
    MOVES = 400
};

static Gesture random_input(const Console *console, GRand *rand)
{
    int x = g_rand_int_range(rand, 0, console->width);
    int y = g_rand_int_range(rand, 0, console->height);
    const Bound *bound =
        console->keymap->pdata[g_rand_int_range(rand, 0, (int)console->keymap->len)];
    switch (g_rand_int_range(rand, 0, 20)) {
    case 0:
        return (Gesture){GESTURE_CLICK, .x = x, .y = y};
    case 1:
        return (Gesture){GESTURE_WHEEL, .x = x, .y = y, .rows = g_rand_int_range(rand, -3, 4)};
    case 2:
        return (Gesture){GESTURE_PASTED, .key = 'y'};
    case 3:
        return (Gesture){GESTURE_KEY, .key = (Keystroke)g_rand_int_range(rand, 0, 0x3100)};
    case 4:
    case 5:
        return (Gesture){GESTURE_KEY,
                         .key = app_context(console->app) == IN_CONFIRMATION ? '.' : 'X'};
    case 6:
    case 7:
        return (Gesture){GESTURE_KEY, .key = PRESS_ESCAPE};
    default:
        return (Gesture){GESTURE_KEY, .key = bound->keys[0]};
    }
}

/* A replace with no steps, cause or inputs, and a hazard that names nothing. */
static void add_bare_parts(Plan *plan, gboolean blocking)
{
    PlanResource *guarded = test_resource(plan, "guarded", "aws_vpc", ACTION_REPLACE);
    g_ptr_array_add(plan_add_hazard(plan, HAZARD_PROTECTED, blocking, "kept")->resources, guarded);
    plan_add_hazard(plan, HAZARD_PENDING, blocking, "of nothing");
    g_clear_pointer(&test_resource(plan, "blank", "aws_vpc", ACTION_CREATE)->inputs, value_unref);
}

static Plan *random_plan(GRand *rand)
{
    int kind = g_rand_int_range(rand, 0, 4);
    if (kind == 0)
        return test_plan_chain((guint)g_rand_int_range(rand, 1, 40));
    Plan *plan = kind == 1 ? test_plan_new() : sample_plan_unsealed(NULL);
    plan->partial = kind == 1 && g_rand_boolean(rand);
    test_resource(plan, "odd\n\033[2J\u0301", "aws_vpc", ACTION_SAME)->interrupted =
        kind == 2 ? "creating" : NULL;
    if (g_rand_boolean(rand))
        add_bare_parts(plan, g_rand_boolean(rand));
    plan_seal(plan);
    return plan;
}

static void act_as_run(Console *console, GRand *rand)
{
    int steps = (int)console->app->draft->plan->steps->len;
    int choice = g_rand_int_range(rand, 0, 12);
    if (choice == 0)
        console_emit(console, (Event){EVENT_FINISHED, .outcome = g_rand_int_range(
                                                          rand, 0, OUTCOME_PASSPHRASE + 1)});
    else if (choice < 3)
        console_emit(console, (Event){.kind = g_rand_boolean(rand) ? EVENT_PAUSED : EVENT_RESUMED});
    else if (steps)
        console_emit_step(console, (guint)g_rand_int_range(rand, 0, steps),
                          g_rand_int_range(rand, 0, STEP_SKIPPED + 1), "note");
}

static void act_as_engine(Console *console, GRand *rand)
{
    int choice = g_rand_int_range(rand, 0, 6);
    if (rollout_is_active(console->app->rollout))
        act_as_run(console, rand);
    else if (choice == 0)
        console_emit(console, (Event){EVENT_REFUSED, .text = "no"});
    else if (choice == 1)
        console_show(console, random_plan(rand));
    else
        console_answer(console);
}

/* Returns whether it started a run. */
static gboolean act_as_operator(Console *console, GRand *rand, const Plan **confirmed)
{
    Gesture input = random_input(console, rand);
    Context context = app_context(console->app);
    gboolean confirms = context == IN_CONFIRMATION && input.kind == GESTURE_KEY &&
                        (input.key == 'y' || input.key == '.');
    gboolean unlocks = context == IN_PROMPT && console->app->dialog->masked;
    if (confirms)
        *confirmed = console->app->browser->plan;
    guint runs = console_count(console, REQUEST_RUN);
    console_input(console, input);
    console->app->leaving = FALSE;
    if (console_count(console, REQUEST_RUN) == runs)
        return FALSE;
    assert_true(confirms || unlocks);
    assert_ptr_equal(console_last(console, REQUEST_RUN)->plan, *confirmed);
    return TRUE;
}

static guint play(guint32 seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Console) console = console_new();
    const Plan *confirmed = NULL;
    guint runs = 0;
    for (int move = 0; move < MOVES; move++) {
        int choice = g_rand_int_range(rand, 0, 12);
        if (choice == 0) {
            console->width = g_rand_int_range(rand, 1, 170);
            console->height = g_rand_int_range(rand, 1, 45);
            console->ascii = g_rand_boolean(rand);
        } else if (choice < 4) {
            console_wait(console, 100);
            act_as_engine(console, rand);
        } else {
            runs += act_as_operator(console, rand, &confirmed);
        }
        g_free(console_draw(console));
    }
    assert_int_equal(console_count(console, REQUEST_RUN), runs);
    return runs;
}

TEST(nothing_crashes_and_nothing_runs_unconfirmed)
{
    const char *wanted = g_getenv("MONKEY_SEEDS");
    guint32 seeds = wanted ? (guint32)g_ascii_strtoull(wanted, NULL, 10) : SEEDS;
    guint runs = 0;
    for (guint32 seed = 0; seed < seeds; seed++)
        runs += play(seed);
    assert_true(runs > seeds / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_crashes_and_nothing_runs_unconfirmed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
