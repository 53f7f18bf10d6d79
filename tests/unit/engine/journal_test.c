/* What is durable at the moment when something acts on a result. */
#include "base/each.h"
#include "resource/urn.h"
#include "tests/unit/engine/stage.h"
#include "tests/unit/state/fixture.h"

#define CHAIN THING("a", "") THING("b", "holds: ['${a.id}']")

/* A second view of a stage's state, as the next run would find it after a crash. */
typedef struct {
    ProgramClass code; /* First, so that a program of this class leads to its witness. */
    Monitor *monitor;
    Stage *stage;
    Store *store;
    GString *seen;
} Witness;

static Store *open_on_disk(const Stage *stage)
{
    return store_open(
        &(StoreOptions){stage->directory, "test", "dev", .vault = stage->options.vault}, NULL);
}

/* "create: a +b, " for a create that finds the entry of a, and an open operation on b. */
static void look(const char *op, gpointer data)
{
    Witness *witness = data;
    g_autoptr(Snapshot) snapshot = store_load(witness->store, NULL);
    g_string_append_printf(witness->seen, "%s:", op);
    FOR_EACH (const Entry, entry, snapshot->entries)
        if (entry_is_real(entry))
            g_string_append_printf(witness->seen, " %s", urn_name(entry->urn));
    FOR_EACH (const Operation, operation, snapshot->operations)
        g_string_append_printf(witness->seen, " +%s", urn_name(operation->entry->urn));
    g_string_append(witness->seen, ", ");
}

static int set_up(void **state)
{
    Witness *witness = *state = g_new(Witness, 1);
    Stage *stage = stage_new();
    store_close(stage->options.store);
    stage->options.store = open_on_disk(stage);
    *witness = (Witness){.stage = stage, .store = open_on_disk(stage), .seen = g_string_new(NULL)};
    stage->cloud->on_call = look;
    stage->cloud->data = witness;
    return 0;
}

static int tear_down(void **state)
{
    Witness *witness = *state;
    store_close(witness->store);
    stage_free(witness->stage);
    g_string_free(witness->seen, TRUE);
    g_free(witness);
    return 0;
}

TEST(a_dependent_is_created_only_once_the_result_and_its_own_intent_are_durable)
{
    Witness *witness = *state;
    stage_deploy(witness->stage, CHAIN);
    assert_string_equal(witness->seen->str, "create: +a, create: a +b, ");
}

TEST(a_function_is_given_only_a_durable_result)
{
    Witness *witness = *state;
    stage_deploy(witness->stage,
                 THING("a", "") THING(
                     "b", "note: '${echo.note}'") "variables:\n"
                                                  "  echo: {'fn::invoke': {function: 'cloud:ping', "
                                                  "arguments: {note: '${a.id}'}}}\n");
    assert_string_equal(witness->seen->str, "create: +a, ping: a, create: a +b, ");
}

static void on_second_answer(G_GNUC_UNUSED const Answer *answer, gpointer data)
{
    Monitor *monitor = ((Witness *)data)->monitor;
    if (monitor->is_run)
        look("answer", data);
    monitor->class->finish(monitor, TRUE);
}

static void on_first_answer(const Answer *answer, gpointer data)
{
    Monitor *monitor = ((Witness *)data)->monitor;
    if (monitor->is_run)
        look("answer", data);
    Goal *goal = goal_new("cloud:index:Thing", "b");
    names_add(&goal->dependencies, answer->urn);
    monitor->class->register_resource(monitor, goal, on_second_answer, data);
}

static void start_chain(Program *program, Monitor *monitor)
{
    Witness *witness = (Witness *)program->class;
    witness->monitor = monitor;
    monitor->class->register_resource(monitor, goal_new("cloud:index:Thing", "a"), on_first_answer,
                                      witness);
}

/* A chain of two, as code that looks at the state whenever it is answered. */
static Program *load_code(gpointer data, Diagnostics *diagnostics)
{
    Witness *witness = data;
    Program *program = stage_load(witness->stage, witness->stage->directory, diagnostics);
    witness->code = *program->class;
    witness->code.start = start_chain;
    *program = (Program){&witness->code, .is_code = TRUE};
    return program;
}

TEST(an_sdk_program_is_given_only_a_durable_result)
{
    Witness *witness = *state;
    witness->stage->options.load_program = load_code;
    witness->stage->options.data = witness;
    stage_deploy(witness->stage, "  {}\n");
    assert_string_equal(witness->seen->str, "create: +a, answer: a, create: a +b, answer: a b, ");
}

/* Another process takes the stack over, so that every later commit fails. */
static void oust(G_GNUC_UNUSED const char *op, gpointer data)
{
    const Witness *witness = data;
    if (store_break_lock(witness->store, NULL) && store_lock(witness->store, NULL))
        store_unlock(witness->store);
}

TEST(nothing_follows_from_a_result_that_could_not_be_saved)
{
    Witness *witness = *state;
    Stage *stage = witness->stage;
    stage->cloud->on_call = oust;
    stage_program(
        stage,
        CHAIN "variables:\n"
              "  echo: {'fn::invoke': {function: 'cloud:ping', arguments: {note: '${a.id}'}}}\n");
    assert_non_null(stage_plan(stage, ""));
    stage_send(stage, &(Request){REQUEST_RUN, .plan = stage->plan});
    for (gboolean finished = FALSE; !finished;) {
        g_autoptr(Event) event = stage_receive(stage);
        assert_false(event->kind == EVENT_STEP && event->status == STEP_DONE);
        finished = event->kind == EVENT_FINISHED;
    }
    assert_string_equal(stage->cloud->calls->str, "create a, ");
    look("afterwards", witness);
    assert_string_equal(witness->seen->str, "afterwards: +a, ");
}

#define WITNESSED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITNESSED(a_dependent_is_created_only_once_the_result_and_its_own_intent_are_durable),
        WITNESSED(a_function_is_given_only_a_durable_result),
        WITNESSED(an_sdk_program_is_given_only_a_durable_result),
        WITNESSED(nothing_follows_from_a_result_that_could_not_be_saved),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
