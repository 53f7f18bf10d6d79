/* Pairing the items of sets, where they differ only in computed or nested members. */
#include "provider/terraform/value/change.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/marks.h"
#include "provider/terraform/value/propose.h"
#include "tests/support/check.h"

#define STRING(...)                                                                              \
    (&(Pb__Attribute){PROTOBUF_C_MESSAGE_INIT(&pb__attribute__descriptor), .type = "\"string\"", \
                      __VA_ARGS__})

/* A set of blocks, `rule`. Each has a computed `arn`, a `name` that is computed unless it is given,
 * and a list of blocks, `step`, with those two members again. */
static TfShape *with_rules(void)
{
    uint8_t arn[64], name[64];
    ProtobufCBinaryData attributes[] = {
        {pb__attribute__pack(STRING(.name = "arn", .computed = TRUE), arn), arn},
        {pb__attribute__pack(STRING(.name = "name", .optional = TRUE, .computed = TRUE), name),
         name},
    };
    Pb__Block step = {.n_attributes = G_N_ELEMENTS(attributes), .attributes = attributes};
    Pb__NestedBlock *steps =
        &(Pb__NestedBlock){.name = "step", .block = &step, .nesting = PB__NESTING__LIST};
    Pb__Block rule = step;
    rule.n_blocks = 1;
    rule.blocks = &steps;
    Pb__NestedBlock *rules =
        &(Pb__NestedBlock){.name = "rule", .block = &rule, .nesting = PB__NESTING__SET};
    return tf_shape_from_block(&(Pb__Block){.n_blocks = 1, .blocks = &rules}, 5);
}

static Value *rules_of(const TfShape *shape, const char *items)
{
    g_autofree char *json = g_strconcat("{'rule': [", items, "]}", NULL);
    g_autoptr(Value) value = test_value(json);
    return tf_conform_state(shape, value);
}

static gboolean keeps_plan(const TfShape *shape, const Value *planned, const Value *result)
{
    Complaints complaints = {.call = &(Call){0}};
    tf_check_result(shape, planned, result, &complaints);
    return complaints_finish(&complaints, NULL);
}

TEST(items_are_paired_by_whatever_is_written_of_them)
{
    const struct {
        const char *config, *planned, *made, *broken;
    } cases[] = {
        {"{'name': 'a'}, {'name': 'b'}", "{'name': 'a', 'arn': '?'}, {'name': 'b', 'arn': '?'}",
         "{'name': 'a', 'arn': '2'}, {'name': 'b', 'arn': '1'}",
         "{'name': 'a', 'arn': '2'}, {'name': 'c', 'arn': '1'}"},
        /* Only one is named. */
        {"{'name': 'a'}, {}", "{'name': 'a', 'arn': '?'}, {'name': '?', 'arn': '?'}",
         "{'name': 'a', 'arn': '2'}, {'name': 'b', 'arn': '1'}",
         "{'name': 'c', 'arn': '2'}, {'name': 'b', 'arn': '1'}"},
        {"{'step': [{'name': 'a'}]}, {'step': [{'name': 'b'}]}",
         "{'step': [{'name': 'a', 'arn': '?'}]}, {'step': [{'name': 'b', 'arn': '?'}]}",
         "{'step': [{'name': 'a', 'arn': '2'}]}, {'step': [{'name': 'b', 'arn': '1'}]}",
         "{'step': [{'name': 'a', 'arn': '2'}]}, {'step': [{'name': 'c', 'arn': '1'}]}"},
        /* Only one has steps. */
        {"{'name': 'a'}, {'name': 'b', 'step': [{'name': 'c'}]}",
         "{'name': 'a'}, {'name': 'b', 'step': '?'}",
         "{'name': 'a'}, {'name': 'b', 'step': [{'name': 'c', 'arn': '1'}]}",
         "{'name': 'b'}, {'name': 'a', 'step': [{'name': 'c', 'arn': '1'}]}"},
    };
    g_autoptr(TfShape) shape = with_rules();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Value) config = rules_of(shape, cases[i].config);
        g_autoptr(Value) made = rules_of(shape, cases[i].made);
        g_autoptr(Value) proposed = tf_propose(shape, made, config);
        g_autoptr(Value) sorted = tf_conform_state(shape, proposed);
        assert_true(value_equal(sorted, made));

        g_autoptr(Value) planned = rules_of(shape, cases[i].planned);
        g_autoptr(Value) broken = rules_of(shape, cases[i].broken);
        assert_true(keeps_plan(shape, planned, made));
        assert_false(keeps_plan(shape, planned, broken));
    }
}

TEST(an_item_that_gains_a_block_keeps_its_computed_values)
{
    g_autoptr(TfShape) shape = with_rules();
    g_autoptr(Value) prior = rules_of(shape, "{'name': 'a', 'arn': '1'}");
    g_autoptr(Value) config = rules_of(shape, "{'name': 'a', 'step': [{'name': 'b'}]}");
    g_autoptr(Value) proposed = tf_propose(shape, prior, config);
    assert_value(value_get(proposed, "rule"),
                 "[{'name': 'a', 'arn': '1', 'step': [{'name': 'b', 'arn': null}]}]");
}

TEST(items_that_move_keep_their_secrets_wherever_each_has_them)
{
    g_autoptr(TfShape) shape = with_rules();
    g_autoptr(Value) config =
        rules_of(shape, "{'name': {'$secret': 'a'}}, {'name': {'$secret': 'b'}},"
                        "{'name': 'c', 'step': [{'name': {'$secret': 'd'}}]}");
    g_autoptr(Value) made = rules_of(shape, "{'name': 'a', 'arn': '3'}, {'name': 'b', 'arn': '2'},"
                                            "{'name': 'c', 'arn': '1', 'step': [{'name': 'd'}]}");
    g_autoptr(Value) marked = tf_mark_state(shape, made, config);
    assert_value(value_get(marked, "rule"), "[{'arn': '1', 'name': {'$secret': 'c'},"
                                            "  'step': [{'arn': null, 'name': {'$secret': 'd'}}]},"
                                            " {'arn': '2', 'name': {'$secret': 'b'}, 'step': []},"
                                            " {'arn': '3', 'name': {'$secret': 'a'}, 'step': []}]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_are_paired_by_whatever_is_written_of_them),
        cmocka_unit_test(an_item_that_gains_a_block_keeps_its_computed_values),
        cmocka_unit_test(items_that_move_keep_their_secrets_wherever_each_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
