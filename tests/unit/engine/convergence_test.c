/* Random programs, edits, decisions and mishaps against the strict cloud. A case is one round of
 * edits. BELAY_CASES sets how many there are, and BELAY_SEED repeats the one stack that failed. */
#include "base/each.h"
#include "base/intern.h"
#include "tests/unit/engine/audit.h"

#ifdef __SANITIZE_ADDRESS__
#define DEFAULT_CASES 340
#else
#define DEFAULT_CASES 2600
#endif
#define CASES_PER_STACK 10
#define MOST_FIXES 12
#define SAME_ID "has the same id"

typedef struct {
    guint seed;
    GRand *random;
    Stage *stage;
    Sketch sketch, last_sketch;
    Audit *audit;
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

static void expect_no(const Trial *trial, const char *breach)
{
    expect(trial, breach == NULL, breach);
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

static gboolean warns_of(const Plan *plan, const char *words)
{
    FOR_EACH (const Hazard, hazard, plan->hazards)
        if (strstr(hazard->message, words))
            return TRUE;
    return FALSE;
}

/* To overrule a key is to say that the table is wrong, and here it is right. */
static gboolean is_sound(const Plan *plan)
{
    return !warns_of(plan, "overruled") && !plan_has_errors(plan);
}

static gboolean is_fair(const Trial *trial, const Decision *decision)
{
    /* This would say that the twins are two objects. */
    if (decision->kind == DECISION_DELETE_FIRST)
        return !warns_of(trial->stage->plan, SAME_ID);
    /* What is left out is not refreshed, so others would take its object to exist. */
    gboolean narrows = decision->kind == DECISION_TARGET || decision->kind == DECISION_EXCLUDE;
    return !narrows || !audit_has_ghost(trial->audit);
}

static void try_decision(Trial *trial, const Decision *decision)
{
    Stage *stage = trial->stage;
    g_autoptr(Decisions) before = g_array_ref(stage->plan->decisions);
    g_autoptr(Decisions) after = decisions_with(before, decision);
    if (stage_decide(stage, after) && !is_sound(stage->plan))
        expect(trial, stage_decide(stage, before) != NULL, "a decision can be undone");
}

static void write_program(Trial *trial)
{
    g_autofree char *yaml = sketch_yaml(&trial->sketch);
    g_string_append_printf(trial->story, "\n%s", yaml);
    stage_program(trial->stage, yaml);
}

/* An import is refused if its object is out of sight or would be replaced. */
static void drop_imports(Trial *trial)
{
    for (guint i = 0; i < SKETCH_SIZE; i++)
        trial->sketch.figures[i].import_id = NULL;
    if (trial->stage->options.command == COMMAND_UP)
        write_program(trial);
}

static void plan_afresh(Trial *trial)
{
    Stage *stage = trial->stage;
    if (stage_decide(stage, NULL) && is_sound(stage->plan))
        return;
    drop_imports(trial);
    expect(trial, stage_decide(stage, NULL) && is_sound(stage->plan), "the program plans");
}

/* As `belay state rm`, since two objects in this cloud never have one id. What used the twin comes
 * to use the other entry, or nothing would order their deletes. */
static void forget_twin(Trial *trial, const PlanResource *row)
{
    const char *urn = row->renamed_from ? row->renamed_from : row->urn;
    const Entry *twin = NULL;
    const Entry *other = NULL;
    FOR_EACH (const Entry, entry, trial->audit->state->entries)
        if (entry_is_real(entry) && g_str_equal(entry->object.id, row->id))
            *(entry->urn == urn && entry->superseded == row->superseded ? &twin : &other) = entry;
    g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);
    if (other && !row->superseded)
        g_hash_table_insert(renames, (gpointer)urn, (gpointer)other->urn);
    if (!other)
        names_add(&trial->audit->let_go, row->id);

    Store *store = trial->stage->options.store;
    assert_true(store_lock(store, NULL));
    store_begin_run(store, "state rm", "");
    FOR_EACH (const Entry, entry, trial->audit->state->entries) {
        g_autoptr(Entry) user = entry->urn == urn ? NULL : entry_rename(entry, renames);
        if (user)
            store_put(store, user);
    }
    store_remove(store, twin);
    assert_true(store_end_run(store, "done", NULL));
    store_unlock(store);
    audit_look(trial->audit);
    stage_command(trial->stage, trial->stage->options.command);
}

/* Takes the way out that a blocking hazard offers, or failing that, starts over. */
static void unblock(Trial *trial)
{
    Stage *stage = trial->stage;
    for (guint i = 0; plan_is_blocked(stage->plan); i++) {
        expect(trial, i < 2 * MOST_FIXES, "the fixes of its hazards unblock a plan");
        const Hazard *hazard = stage->plan->hazards->pdata[0];
        g_string_append_printf(trial->story, "blocked: %s\n", hazard->message);
        Decision fix;
        if (strstr(hazard->message, SAME_ID))
            forget_twin(trial, hazard->resources->pdata[0]);
        if (i == MOST_FIXES)
            drop_imports(trial);
        if (i != MOST_FIXES && decision_parse_flag(hazard->fixes->pdata[0], &fix, NULL))
            try_decision(trial, &fix);
        else
            plan_afresh(trial);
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

/* Whether a change failed, or lost its answer. The operator then says what became of that. */
static gboolean run_with_mishap(Trial *trial, guint mishap_in)
{
    Stage *stage = trial->stage;
    Cloud *cloud = stage->cloud;
    gboolean loses = pick(trial, 2) == 0;
    guint *countdown = loses ? &cloud->loses_in : &cloud->fails_in;
    *countdown = mishap_in;
    Outcome outcome = stage_run(stage);
    gboolean was_cut = mishap_in > 0 && *countdown == 0;
    *countdown = 0;
    g_string_append_printf(trial->story, "ran: %s\n", cloud->calls->str);
    if (was_cut)
        g_string_append_printf(trial->story, "change %u %s\n", mishap_in,
                               loses ? "lost its answer" : "failed");
    expect(trial, cloud->refusals->len == 0, "the cloud refuses nothing");
    expect(trial, outcome == (was_cut ? OUTCOME_FAILED : OUTCOME_DONE),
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
    plan_afresh(trial);
    for (guint i = 0; i < decisions && stage->plan->steps->len > 0; i++) {
        Decision decision = random_decision(trial, stage->plan);
        if (is_fair(trial, &decision))
            try_decision(trial, &decision);
    }
    unblock(trial);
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
    expect(trial, stage_decide(stage, NULL) != NULL, "it plans again");
    check_plan(trial, stage->plan);
    expect(trial, !plan_has_changes(stage->plan), "the next plan is empty");
    expect_no(trial, audit_rest(trial->audit, &trial->sketch));
    FOR_EACH (const PlanResource, resource, stage->plan->resources)
        expect(trial,
               !sketch_find(&trial->sketch, resource->name) ||
                   value_equal(cloud_get(stage->cloud, resource->id), resource->inputs),
               "the cloud is at the goal");
}

/* A loose figure takes its own object under a new name, or one that was retained. */
static void edit_import(Trial *trial)
{
    Sketch *sketch = &trial->sketch;
    Figure *figure = &sketch->figures[pick(trial, SKETCH_SIZE)];
    g_autofree char *name = g_strdup_printf("r%u", figure->label);
    const char *own = audit_id_of(trial->audit, name);
    const char *retained = each_at(trial->audit->let_go, pick(trial, 3));
    const char *id = retained ? retained : own;
    const Value *inputs = id ? cloud_get(trial->stage->cloud, id) : NULL;
    if (!figure->is_loose || !inputs)
        return;
    for (guint i = 0; i < SKETCH_SIZE; i++)
        if (sketch->figures[i].import_id == id)
            sketch->figures[i].import_id = NULL;
    if (id == own) {
        figure->alias = 0;
        figure->label = ++sketch->labels;
    }
    g_autofree char *size = value_scalar_text(value_get(inputs, "size"));
    figure->size = (guint)g_ascii_strtoull(size, NULL, 10);
    figure->import_id = id;
}

static void edit_program(Trial *trial)
{
    Sketch before = trial->sketch;
    if (pick(trial, 8) == 0) {
        trial->sketch = trial->last_sketch;
        trial->sketch.labels = before.labels;
    } else {
        for (guint edits = 1 + pick(trial, 5); edits > 0; edits--)
            sketch_edit(&trial->sketch, trial->random);
        edit_import(trial);
    }
    trial->last_sketch = before;
    write_program(trial);
}

static void run_case(Trial *trial)
{
    trial->stage->options.continue_on_error = pick(trial, 2) == 0;
    edit_program(trial);
    guint decisions = pick(trial, 4);
    if (!plan_and_run(trial, decisions, pick(trial, 2) == 0 ? 1 + pick(trial, 5) : 0)) {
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
    g_auto(Audit) audit = {.stage = stage};
    Trial trial = {.seed = seed, .random = random, .stage = stage, .audit = &audit, .story = story};
    scratch_write(stage->directory, "belay.types.yaml", CLOUD_GLOBAL_TYPES);
    audit_look(&audit);
    stage->cloud->deletes_first = pick(&trial, 2) == 0;
    stage->options.parallel = 1 + pick(&trial, 4);
    for (guint i = 0; i < SKETCH_SIZE; i++)
        sketch_edit(&trial.sketch, random);
    for (guint i = 0; i < CASES_PER_STACK; i++)
        run_case(&trial);

    trial.sketch = (Sketch){0};
    stage_command(stage, COMMAND_DESTROY);
    if (!plan_and_run(&trial, 0, pick(&trial, SKETCH_SIZE)))
        plan_and_run(&trial, 0, 0);
    expect_no(&trial, audit_rest(&audit, &trial.sketch));
    expect(&trial, audit.state->entries->len == 0, "destroy empties the state");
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
