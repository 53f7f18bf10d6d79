#include "report/plan_json.h"

#include "base/path.h"
#include "plan/departure.h"
#include "tests/support/check.h"
#include "tests/support/plans.h"

static char *write_plan(const Plan *plan)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    plan_json_write(stream, plan, &(PlanJsonStyle){.whole_values = TRUE});
    fclose(stream);
    return text;
}

static Value *document_of(const Plan *plan)
{
    g_autofree char *text = write_plan(plan);
    Value *document = value_parse(text, NULL);
    assert_non_null(document);
    return document;
}

static Plan *read_plan(const char *text, GError **error)
{
    g_autoptr(Value) root = value_parse(text, error);
    return root ? plan_json_read(root, NULL, error) : NULL;
}

static void assert_refused(const char *text, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(read_plan(text, &error));
    assert_contains(error->message, cause);
    assert_lacks(error->message, "hunter2");
}

TEST(a_plan_has_the_documented_shape)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autoptr(Value) json = document_of(plan);
    assert_value(
        path_lookup(json, "summary"),
        "{'create': 1, 'update': 1, 'replace': 3, 'delete': 0, 'same': 1, 'undetermined': 0}");
    assert_value(
        path_lookup(json, "resources[1].diff"),
        "[{'path': 'vpc_id', 'old': 'vpc-1', 'new': {'unknown': true}, 'forcesReplace': true}]");
    assert_value(path_lookup(json, "resources[1].why[0]"),
                 "{'name': 'subnet', 'path': 'vpc_id', 'cause': 'upstream'}");
    assert_value(path_lookup(json, "resources[1].why[1].source"), "'Pulumi.dev.yaml:4'");
    assert_value(path_lookup(json, "resources[1].strategy"), "'delete-first'");
    assert_value(path_lookup(json, "steps[2].after"), "[0]");
    assert_value(path_lookup(json, "hazards[1].fixes"), "['--create-first db']");
}

TEST(implicit_resources_are_left_out)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *root = test_resource(plan, "the-root", "stack", ACTION_SAME);
    root->implicit = TRUE;
    PlanResource *queue = test_resource(plan, "queue", "aws_sqs_queue", ACTION_CREATE);
    queue->parent = root->urn;
    g_ptr_array_add(queue->dependencies, root);
    plan_seal(plan);
    g_autofree char *text = write_plan(plan);
    assert_lacks(text, "the-root");
}

TEST(a_secret_on_one_side_masks_both_and_every_copy)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *db = test_resource(plan, "db", "aws_db_instance", ACTION_UPDATE);
    test_change(db, "password", "{'$secret': 'canary-one'}", "'canary-two'");
    test_change(db, "env", "{'a': 'canary-three', 'b': 1}",
                "{'a': {'$secret': 'canary-4'}, 'b': 2}");
    test_change(db, "url", NULL, "'pg://me:canary-one@host'");
    test_change(db, "keys", "{'canary-one': 1}", "{}");
    db->inputs = test_value("{'password': 'canary-two', 'port': 5432}");
    db->id = g_strdup("id-canary-one");
    plan_seal(plan);

    g_autofree char *text = write_plan(plan);
    g_autoptr(Value) json = document_of(plan);
    assert_lacks(text, "canary");
    assert_value(path_lookup(json, "resources[0].diff[0].new"), "{'secret': true}");
    assert_value(path_lookup(json, "resources[0].diff[1].old"), "{'a': {'secret': true}, 'b': 1}");
    assert_value(path_lookup(json, "resources[0].inputs.port"), "5432");
}

TEST(whole_values_hide_a_secret_in_every_form)
{
    g_autoptr(Plan) plan = test_plan_new();
    PlanResource *db = test_resource(plan, "db", "aws_db_instance", ACTION_UPDATE);
    test_change(db, "hidden", "'canary-old'", "'canary-new'")->hidden = TRUE;
    db->inputs = test_value("{'marked': {'$secret': 'canary-five'}, 'copy': ['x canary-five', 1],"
                            " 'escaped': 'canary\\\\u002dfive', 'keyed': {'canary-five': 1},"
                            " 'hidden': 'canary-new', 'port': 5432}");
    db->outputs = test_value("{'canary-five': 1}");
    plan_seal(plan);

    g_autofree char *text = write_plan(plan);
    g_autoptr(Value) json = document_of(plan);
    assert_lacks(text, "canary");
    assert_value(path_lookup(json, "resources[0].inputs"),
                 "{'marked': {'secret': true}, 'copy': [{'secret': true}, 1],"
                 " 'escaped': {'secret': true}, 'keyed': {'secret': true},"
                 " 'hidden': {'secret': true}, 'port': 5432}");
    assert_value(path_lookup(json, "resources[0].outputs"), "{'secret': true}");
}

TEST(a_very_long_chain_gives_its_two_ends)
{
    g_autoptr(Plan) plan = test_plan_chain(400);
    g_autoptr(json_t) json = plan_json_resource(plan, test_named(plan, "r399"));
    g_autoptr(Value) resource = value_from_json(json, NULL, NULL, NULL);
    assert_value(path_lookup(resource, "why[0].elided"), "398");
    assert_value(path_lookup(resource, "why[1].name"), "'r0'");
}

TEST(a_plan_that_is_read_back_is_written_the_same)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    Change *drift =
        test_change((PlanResource *)test_named(plan, "lb"), "tags", NULL, "{'b': null}");
    value_assign(&drift->live, test_value("{'a': {'$secret': 'token'}}"));
    drift->drifted = TRUE;
    g_array_append_vals(plan->decisions, &(Decision){.kind = DECISION_REPLACE, .name = "a b"}, 1);
    g_autofree char *text = write_plan(plan);

    g_autoptr(GError) error = NULL;
    g_autoptr(Plan) copy = read_plan(text, &error);
    assert_no_error(error);
    g_autofree char *again = write_plan(copy);
    assert_string_equal(again, text);
    g_autoptr(GPtrArray) departures = plan_departures(copy, plan);
    assert_int_equal(departures->len, 0);
}

TEST(an_open_operation_is_read_back_with_a_name)
{
    g_autoptr(Plan) plan = test_plan_new();
    test_resource(plan, "db", "aws_db_instance", ACTION_SAME)->interrupted = "creating";
    plan_seal(plan);
    g_autofree char *text = write_plan(plan);
    g_autoptr(Plan) copy = read_plan(text, NULL);
    assert_string_equal(test_named(copy, "db")->interrupted, "changing");
}

TEST(a_foreign_file_is_named_and_never_quoted)
{
    assert_refused("{\"format_version\": \"1.2\", \"hunter2\": 1}", "Terraform");
    assert_refused("[\"hunter2\"]", "not a plan");
    assert_refused("{\"version\": 2, \"summary\": {}}", "not version 1");
    assert_refused("{\"version\": 1, \"summary\": {}, \"command\": \"hunter2\"}", "\"command\"");
}

TEST(a_damaged_plan_is_read_or_refused_and_never_crashes)
{
    g_autoptr(Plan) plan = test_plan_cascade();
    g_autofree char *text = write_plan(plan);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint refused = 0;
    for (guint round = 0; round < 500; round++) {
        g_autofree char *damaged = g_strdup(text);
        char *at = damaged + g_rand_int_range(random, 0, (gint32)strlen(text));
        *at = g_ascii_isdigit(*at) ? '9' : 'x';
        g_autoptr(GError) error = NULL;
        g_autoptr(Plan) copy = read_plan(damaged, &error);
        assert_true(!copy != !error);
        refused += !copy;
        if (copy)
            g_free(write_plan(copy));
    }
    assert_true(refused > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_has_the_documented_shape),
        cmocka_unit_test(implicit_resources_are_left_out),
        cmocka_unit_test(a_secret_on_one_side_masks_both_and_every_copy),
        cmocka_unit_test(whole_values_hide_a_secret_in_every_form),
        cmocka_unit_test(a_very_long_chain_gives_its_two_ends),
        cmocka_unit_test(a_plan_that_is_read_back_is_written_the_same),
        cmocka_unit_test(an_open_operation_is_read_back_with_a_name),
        cmocka_unit_test(a_foreign_file_is_named_and_never_quoted),
        cmocka_unit_test(a_damaged_plan_is_read_or_refused_and_never_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
