/* Random programs, edits and decisions against the strict cloud. A case is one round of edits.
 * BELAY_CASES sets how many there are, and BELAY_SEED repeats the one stack that failed. */
#include "base/each.h"
#include "tests/unit/engine/sketch.h"
#include "tests/unit/engine/stage.h"

#ifdef __SANITIZE_ADDRESS__
#define DEFAULT_CASES 400
#else
#define DEFAULT_CASES 3000
#endif
#define CASES_PER_STACK 10
#define MOST_FIXES 12

typedef struct {
    guint seed;
    GRand *random;
    Stage *stage;
    Sketch sketch;
    GString *story; /* All that has happened, for a failure's message. */
} Trial;

static guint pick(Trial *trial, guint count)
{
    return g_rand_int_range(trial->random, 0, (gint32)count);
}

static void expect(const Trial *trial, gboolean holds, const char *what)
{
    if (holds)
        return;
    g_printerr("%s\ncalls: %s\n%s%s\n", trial->story->str, trial->stage->cloud->calls->str,
               trial->stage->cloud->refusals->str,
               trial->stage->refusal ? trial->stage->refusal : "");
    fail_msg("BELAY_SEED=%u: expected that %s", trial->seed, what);
}

static Decision random_decision(Trial *trial, const Plan *plan)
{
    const PlanStep *first = plan->steps->pdata[pick(trial, plan->steps->len)];
    const PlanStep *second = plan->steps->pdata[pick(trial, plan->steps->len)];
    const PlanResource *resource = first->resource;
    Decision decision = {.kind = pick(trial, DECISION_COUNT), .name = resource->name};
    if (decision.kind == DECISION_ORDER)
        return (Decision){DECISION_ORDER, resource->name, second->resource->name,
                          NULL,           first->op,      second->op};
    if (resource->rename_to && decision.kind >= DECISION_RENAME)
        return (Decision){
            .kind = DECISION_RENAME, resource->name, plan_find(plan, resource->rename_to)->name};
    if (decision.kind == DECISION_RENAME || decision.kind == DECISION_IGNORE)
        decision.kind = pick(trial, 2) ? DECISION_DELETE_FIRST : DECISION_CREATE_FIRST;
    return decision;
}

/* To overrule a key is to say that the table is wrong, and here it is right. */
static gboolean is_sound(const Plan *plan)
{
    FOR_EACH (const Hazard, hazard, plan->hazards)
        if (strstr(hazard->message, "overruled"))
            return FALSE;
    return !plan_has_errors(plan);
}

static void try_decision(Trial *trial, const Decision *decision)
{
    Stage *stage = trial->stage;
    g_autoptr(Decisions) before = g_array_ref(stage->plan->decisions);
    g_autoptr(Decisions) after = decisions_with(before, decision);
    if (stage_decide(stage, after) && !is_sound(stage->plan))
        expect(trial, stage_decide(stage, before) != NULL, "a decision can be undone");
}

/* Takes the way out that a blocking hazard offers, or failing that, starts over. */
static void unblock(Trial *trial)
{
    Stage *stage = trial->stage;
    for (guint i = 0; plan_is_blocked(stage->plan); i++) {
        expect(trial, i < 2 * MOST_FIXES, "the fixes of its hazards unblock a plan");
        const Hazard *hazard = stage->plan->hazards->pdata[0];
        Decision fix;
        if (i != MOST_FIXES && decision_parse_flag(hazard->fixes->pdata[0], &fix, NULL))
            try_decision(trial, &fix);
        else
            expect(trial, stage_decide(stage, NULL) != NULL, "no decision, no refusal");
    }
}

static void check_plan(Trial *trial, const Plan *plan)
{
    g_autofree char *flags = decisions_format(plan->decisions);
    g_autofree char *steps = stage_steps(trial->stage);
    g_string_append_printf(trial->story, "plan %s: %s\n", flags, steps);

    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (resource->action != ACTION_REPLACE)
            continue;
        expect(trial, resource->route_count > 0, "every replace has a root");
        const Route *route = &resource->routes[0];
        expect(trial, route->root_cause->kind != CAUSE_UPSTREAM, "a root is no link");
        expect(trial,
               (resource->delete_step->id < resource->apply_step->id) ==
                   (resource->strategy == STRATEGY_DELETE_FIRST),
               "a replace's steps are in its order");
    }
    FOR_EACH (const PlanStep, step, plan->steps) {
        g_autoptr(GArray) waits = plan_waits(plan, step, NULL);
        for (guint i = 0; i < waits->len; i++)
            expect(trial, g_array_index(waits, Wait, i).step < step->id, "steps are in order");
    }
}

/* Whether the run was whole: not cut short by a failure, nor narrowed by a decision. */
static gboolean plan_and_run(Trial *trial, guint decisions, guint fails_in)
{
    Stage *stage = trial->stage;
    expect(trial, stage_decide(stage, NULL) && is_sound(stage->plan), "the program plans");
    for (guint i = 0; i < decisions && stage->plan->steps->len > 0; i++) {
        Decision decision = random_decision(trial, stage->plan);
        try_decision(trial, &decision);
    }
    unblock(trial);
    check_plan(trial, stage->plan);

    stage->cloud->fails_in = fails_in;
    Outcome outcome = stage_run(stage);
    gboolean was_cut = fails_in > 0 && stage->cloud->fails_in == 0;
    g_string_append_printf(trial->story, "ran: %s%s\n", stage->cloud->calls->str,
                           was_cut ? "and a failure" : "");
    expect(trial, stage->cloud->refusals->len == 0, "the cloud refuses nothing");
    expect(trial, outcome == (was_cut ? OUTCOME_FAILED : OUTCOME_DONE),
           "the run ends as it should");

    g_autofree char *flags = decisions_format(stage->plan->decisions);
    return !was_cut && !strstr(flags, "--target") && !strstr(flags, "--exclude");
}

static void check_converged(Trial *trial)
{
    Stage *stage = trial->stage;
    expect(trial, stage_decide(stage, NULL) != NULL, "it plans again");
    check_plan(trial, stage->plan);
    expect(trial, !plan_has_changes(stage->plan), "the next plan is empty");
    expect(trial, g_hash_table_size(stage->cloud->things) == sketch_count(&trial->sketch),
           "nothing is left behind");
    FOR_EACH (const PlanResource, resource, stage->plan->resources)
        expect(trial,
               resource->implicit ||
                   value_equal(cloud_get(stage->cloud, resource->id), resource->inputs),
               "the cloud is at the goal");
}

static void run_case(Trial *trial)
{
    for (guint edits = 1 + pick(trial, 5); edits > 0; edits--)
        sketch_edit(&trial->sketch, trial->random);
    g_autofree char *yaml = sketch_yaml(&trial->sketch);
    g_string_append_printf(trial->story, "\n%s", yaml);
    trial->stage->options.continue_on_error = pick(trial, 2) == 0;
    stage_program(trial->stage, yaml);

    if (!plan_and_run(trial, pick(trial, 4), pick(trial, 4) == 0 ? 1 + pick(trial, 6) : 0)) {
        /* Half of the time, the next edits find the work unfinished. */
        if (pick(trial, 2) == 0)
            return;
        plan_and_run(trial, 0, 0);
    }
    check_converged(trial);
}

static void run_stack(guint seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Stage) stage = stage_new();
    g_autoptr(GString) story = g_string_new(NULL);
    Trial trial = {.seed = seed, .random = random, .stage = stage, .story = story};
    stage->cloud->deletes_first = pick(&trial, 2) == 0;
    stage->options.parallel = 1 + pick(&trial, 4);
    for (guint i = 0; i < SKETCH_SIZE; i++)
        sketch_edit(&trial.sketch, random);
    for (guint i = 0; i < CASES_PER_STACK; i++)
        run_case(&trial);

    stage_command(stage, COMMAND_DESTROY);
    plan_and_run(&trial, 0, 0);
    expect(&trial, g_hash_table_size(stage->cloud->things) == 0, "destroy leaves nothing");
}

static guint setting(const char *variable, guint otherwise)
{
    const char *text = g_getenv(variable);
    return text ? (guint)g_ascii_strtoull(text, NULL, 10) : otherwise;
}

TEST(every_accepted_plan_runs_without_a_refusal_and_converges)
{
    guint first = setting("BELAY_SEED", 1);
    guint stacks =
        setting("BELAY_CASES", g_getenv("BELAY_SEED") ? 0 : DEFAULT_CASES) / CASES_PER_STACK;
    for (guint i = 0; i < MAX(stacks, 1); i++)
        run_stack(first + i);
}

TEST(a_loop_that_targeted_runs_left_in_the_state_is_deleted_in_a_workable_order)
{
    g_autoptr(Stage) stage = stage_new();
    stage_deploy(stage, "  a: {type: 'cloud:Thing'}\n"
                        "  b: {type: 'cloud:Thing', properties: {uses: ['${a.id}']}}\n");
    stage_program(stage, "  a: {type: 'cloud:Thing', properties: {holds: ['${b.id}']}}\n"
                         "  b: {type: 'cloud:Thing'}\n");
    assert_non_null(stage_plan(stage, "--target a"));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);

    stage_command(stage, COMMAND_DESTROY);
    assert_non_null(stage_plan(stage, ""));
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
    assert_string_equal(stage->cloud->calls->str, "delete a, delete b, ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_accepted_plan_runs_without_a_refusal_and_converges),
        cmocka_unit_test(
            a_loop_that_targeted_runs_left_in_the_state_is_deleted_in_a_workable_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
