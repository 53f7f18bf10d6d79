/* Random programs, edits, decisions and mishaps against the strict cloud. A case is one round of
 * edits. BELAY_CASES sets how many there are, and BELAY_SEED repeats the one stack that failed. */
#include "base/each.h"
#include "tests/unit/engine/trial.h"

#ifdef __SANITIZE_ADDRESS__
#define DEFAULT_CASES 340
#else
#define DEFAULT_CASES 2600
#endif
#define CASES_PER_STACK 10

static void expect_no(const Trial *trial, const char *breach)
{
    trial_expect(trial, breach == NULL, breach);
}

static void check_plan(Trial *trial, const Plan *plan)
{
    g_autofree char *flags = decisions_format(plan->decisions);
    g_autofree char *steps = stage_steps(trial->stage);
    g_string_append_printf(trial->story, "plan %s: %s\n", flags, steps);

    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (resource->action != ACTION_REPLACE)
            continue;
        trial_expect(trial, resource->route_count > 0, "every replace has a root");
        const Route *route = &resource->routes[0];
        trial_expect(trial, route->root_cause->kind != CAUSE_UPSTREAM, "a root is no link");
        trial_expect(trial,
                     (resource->delete_step->id < resource->apply_step->id) ==
                         (resource->strategy == STRATEGY_DELETE_FIRST),
                     "a replace's steps are in its order");
    }
    FOR_EACH (const PlanStep, step, plan->steps) {
        g_autoptr(GArray) waits = plan_waits(plan, step, NULL);
        for (guint i = 0; i < waits->len; i++)
            trial_expect(trial, g_array_index(waits, Wait, i).step < step->id,
                         "steps are in order");
    }
}

/* Whether a change failed, or lost its answer. The operator then says what became of that. */
static gboolean run_with_mishap(Trial *trial, guint mishap_in)
{
    Stage *stage = trial->stage;
    Cloud *cloud = stage->cloud;
    gboolean loses = trial_pick(trial, 2) == 0;
    guint *countdown = loses ? &cloud->loses_in : &cloud->fails_in;
    *countdown = mishap_in;
    Outcome outcome = stage_run(stage);
    gboolean was_cut = mishap_in > 0 && *countdown == 0;
    *countdown = 0;
    g_string_append_printf(trial->story, "ran: %s\n", cloud->calls->str);
    if (was_cut)
        g_string_append_printf(trial->story, "change %u %s\n", mishap_in,
                               loses ? "lost its answer" : "failed");
    trial_expect(trial, cloud->refusals->len == 0, "the cloud refuses nothing");
    trial_expect(trial, outcome == (was_cut ? OUTCOME_FAILED : OUTCOME_DONE),
                 "the run ends as it should");
    if (was_cut && loses) {
        stage_decide(stage, NULL);
        stage_adopt(stage, "*", cloud->lost_id);
    }
    return was_cut;
}

/* Whether the run was whole: not cut short by a failure, nor narrowed by a decision. */
static gboolean plan_and_run(Trial *trial, guint decisions, guint mishap_in)
{
    Stage *stage = trial->stage;
    trial_plan(trial, decisions);
    check_plan(trial, stage->plan);

    g_autoptr(Plan) plan = plan_ref(stage->plan);
    gboolean was_cut = run_with_mishap(trial, mishap_in);
    expect_no(trial, audit_run(trial->audit, &trial->sketch, plan));

    g_autofree char *flags = decisions_format(plan->decisions);
    return !was_cut && !strstr(flags, "--target") && !strstr(flags, "--exclude");
}

static void check_converged(Trial *trial)
{
    Stage *stage = trial->stage;
    trial_expect(trial, stage_decide(stage, NULL) != NULL, "it plans again");
    check_plan(trial, stage->plan);
    trial_expect(trial, !plan_has_changes(stage->plan), "the next plan is empty");
    expect_no(trial, audit_rest(trial->audit, &trial->sketch));
    FOR_EACH (const PlanResource, resource, stage->plan->resources)
        trial_expect(trial,
                     !sketch_find(&trial->sketch, resource->name) ||
                         value_equal(cloud_get(stage->cloud, resource->id), resource->inputs),
                     "the cloud is at the goal");
}

/* A loose figure takes an object that was retained, or one that a loose figure gives up: itself
 * under its old name, or another that is then replaced. */
static void edit_import(Trial *trial, gboolean runs_whole)
{
    Sketch *sketch = &trial->sketch;
    Figure *figure = &sketch->figures[trial_pick(trial, SKETCH_SIZE)];
    /* Cut short, that could leave the program with two resources for one object. */
    Figure *giver = runs_whole && trial_pick(trial, 3) > 0
                        ? &sketch->figures[trial_pick(trial, SKETCH_SIZE)]
                        : figure;
    g_autofree char *name = g_strdup_printf("r%u", giver->label);
    const char *retained = each_at(trial->audit->let_go, trial_pick(trial, 3));
    const char *id = retained ? retained : audit_id_of(trial->audit, name);
    const Value *inputs = id ? cloud_get(trial->stage->cloud, id) : NULL;
    if (!figure->is_loose || !inputs || (!retained && !giver->is_loose))
        return;

    for (guint i = 0; i < SKETCH_SIZE; i++)
        if (sketch->figures[i].import_id == id)
            sketch->figures[i].import_id = NULL;
    g_autofree char *size = value_scalar_text(value_get(inputs, "size"));
    figure->size = (guint)g_ascii_strtoull(size, NULL, 10);
    figure->import_id = id;
    if (!retained && giver == figure) {
        figure->alias = 0;
        figure->label = ++sketch->labels;
    } else if (!retained) {
        giver->size = figure->size + 1;
    }
}

static void edit_program(Trial *trial, gboolean runs_whole)
{
    Sketch before = trial->sketch;
    if (trial_pick(trial, 8) == 0) {
        trial->sketch = trial->last_sketch;
        trial->sketch.labels = before.labels;
    } else {
        for (guint edits = 1 + trial_pick(trial, 5); edits > 0; edits--)
            sketch_edit(&trial->sketch, trial->random);
        edit_import(trial, runs_whole);
    }
    trial->last_sketch = before;
    trial_write_program(trial);
}

static void run_case(Trial *trial)
{
    trial->stage->options.continue_on_error = trial_pick(trial, 2) == 0;
    guint decisions = trial_pick(trial, 4);
    guint mishap_in = trial_pick(trial, 2) == 0 ? 1 + trial_pick(trial, 5) : 0;
    edit_program(trial, decisions == 0 && mishap_in == 0);
    if (!plan_and_run(trial, decisions, mishap_in)) {
        /* Half of the time, the next edits find the work unfinished. */
        if (trial_pick(trial, 2) == 0)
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
    g_auto(Audit) audit = {.stage = stage};
    Trial trial = {.seed = seed, .random = random, .stage = stage, .audit = &audit, .story = story};
    scratch_write(stage->directory, "belay.types.yaml", CLOUD_GLOBAL_TYPES);
    audit_look(&audit);
    stage->cloud->deletes_first = trial_pick(&trial, 2) == 0;
    stage->options.parallel = 1 + trial_pick(&trial, 4);
    for (guint i = 0; i < SKETCH_SIZE; i++)
        sketch_edit(&trial.sketch, random);
    for (guint i = 0; i < CASES_PER_STACK; i++)
        run_case(&trial);

    trial.sketch = (Sketch){0};
    stage_command(stage, COMMAND_DESTROY);
    if (!plan_and_run(&trial, 0, trial_pick(&trial, SKETCH_SIZE)))
        plan_and_run(&trial, 0, 0);
    expect_no(&trial, audit_rest(&audit, &trial.sketch));
    trial_expect(&trial, audit.state->entries->len == 0, "destroy empties the state");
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
