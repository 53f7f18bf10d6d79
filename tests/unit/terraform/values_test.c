#include "base/value_json.h"
#include "provider/terraform/value/canonical.h"
#include "provider/terraform/value/change.h"
#include "provider/terraform/value/conform.h"
#include "provider/terraform/value/layout.h"
#include "provider/terraform/value/marks.h"
#include "provider/terraform/value/propose.h"
#include "provider/terraform/value/wire.h"
#include "tests/support/check.h"

#define ATTRIBUTE(...) \
    (&(Pb__Attribute){PROTOBUF_C_MESSAGE_INIT(&pb__attribute__descriptor), __VA_ARGS__})
#define STRING "\"string\""

static TfShape *of_type(const char *json)
{
    g_autoptr(Value) type = test_value(json);
    return tf_shape_from_type(type);
}

/* An object with one block, `rule`, of an optional `port`, a computed `arn` and a sensitive `key`.
 */
static TfShape *with_block(Pb__Nesting nesting, gint64 max_items)
{
    const Pb__Attribute *const attributes[] = {
        ATTRIBUTE(.name = "port", .type = "\"number\"", .optional = TRUE),
        ATTRIBUTE(.name = "arn", .type = STRING, .computed = TRUE),
        ATTRIBUTE(.name = "key", .type = STRING, .optional = TRUE, .sensitive = TRUE),
    };
    uint8_t bytes[G_N_ELEMENTS(attributes)][64];
    ProtobufCBinaryData packed[G_N_ELEMENTS(attributes)];
    for (guint i = 0; i < G_N_ELEMENTS(attributes); i++)
        packed[i] = (ProtobufCBinaryData){pb__attribute__pack(attributes[i], bytes[i]), bytes[i]};
    Pb__Block inner = {.n_attributes = G_N_ELEMENTS(packed), .attributes = packed};
    Pb__NestedBlock *rule = &(Pb__NestedBlock){
        .name = "rule", .block = &inner, .nesting = nesting, .max_items = max_items};
    return tf_shape_from_block(&(Pb__Block){.n_blocks = 1, .blocks = &rule}, 5);
}

static Value *state_of(const TfShape *shape, const char *json)
{
    g_autoptr(Value) value = test_value(json);
    return tf_conform_state(shape, value);
}

static Value *round_trip(const TfShape *shape, const char *json)
{
    g_autoptr(Value) value = state_of(shape, json);
    g_autoptr(TfPacked) packed = tf_pack(shape, value, NULL);
    return tf_unpack(shape, packed, NULL, NULL);
}

TEST(every_type_survives_the_wire)
{
    const char *const cases[][3] = {
        {"'string'", "true", "'true'"},
        {"'bool'", "'false'", "false"},
        {"'number'", "0.1", "0.1"},
        {"'number'", "'-9223372036854775808'", "-9223372036854775808"},
        {"'number'", "'123456789012345678901234567890'", "'123456789012345678901234567890'"},
        {"'number'", "'1.50e3'", "1500"},
        {"['set', 'number']", "[10, '9', 10, '?', '?']", "[9, 10, '?', '?']"},
        {"['list', 'string']", "['b', null, 1]", "['b', null, '1']"},
        {"['map', ['list', 'bool']]", "{'a': [], 'b': '?'}", "{'a': [], 'b': '?'}"},
        {"['tuple', ['string', 'number']]", "[1, '2']", "['1', 2]"},
        {"['object', {'a': 'string', 'b': 'bool'}]", "{'a': ''}", "{'a': '', 'b': null}"},
        {"'dynamic'", "{'a': [1.5, 'x', null, '?'], 'b': {}}",
         "{'a': [1.5, 'x', null, '?'], 'b': {}}"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TfShape) shape = of_type(cases[i][0]);
        g_autoptr(Value) value = round_trip(shape, cases[i][1]);
        assert_value(value, cases[i][2]);
    }
}

TEST(an_unwritten_block_is_empty_in_the_way_of_its_nesting)
{
    const char *const empty[] = {
        [PB__NESTING__SINGLE] = "null",
        [PB__NESTING__LIST] = "[]",
        [PB__NESTING__SET] = "[]",
        [PB__NESTING__MAP] = "{}",
        [PB__NESTING__GROUP] = "{'arn': null, 'key': null, 'port': null}",
    };
    for (Pb__Nesting nesting = PB__NESTING__SINGLE; nesting <= PB__NESTING__GROUP; nesting++) {
        g_autoptr(TfShape) shape = with_block(nesting, 0);
        g_autoptr(Value) value = round_trip(shape, "{}");
        assert_value(value_get(value, "rule"), empty[nesting]);
    }
}

static Value *unpack_bytes(const char *type, const char *bytes, gsize size, GError **error)
{
    g_autoptr(TfShape) shape = of_type(type);
    g_autoptr(TfPacked) packed = tf_packed_new(g_memdup2(bytes, size), size);
    return tf_unpack(shape, packed, NULL, error);
}

TEST(a_refined_unknown_is_unknown)
{
    g_autoptr(Value) value = unpack_bytes("'string'", "\xc7\x03\x0c\x81\x01\xc2", 6, NULL);
    assert_value(value, "'?'");
}

TEST(an_answer_of_another_shape_is_refused)
{
    g_autoptr(GError) error = NULL;
    assert_null(unpack_bytes("['list', 'string']", "\x91\xc3", 2, &error));
    assert_contains(error->message, "does not fit its own schema");
    assert_null(unpack_bytes("'string'", "\xa5x", 2, NULL));
}

TEST(too_many_blocks_are_refused)
{
    g_autoptr(TfShape) shape = with_block(PB__NESTING__LIST, 1);
    g_autoptr(Value) inputs = test_value("{'rule': [{'port': 1}, {'port': {'$secret': 'x'}}]}");
    g_autoptr(GError) error = NULL;
    assert_null(tf_conform(shape, inputs, &(Call){0}, &error));
    assert_string_equal(error->message, "rule[1].port: expected a number, not a string: [secret]\n"
                                        "rule: expected at most 1 block, not 2");
}

TEST(items_of_a_set_keep_their_own_computed_values)
{
    g_autoptr(TfShape) shape = with_block(PB__NESTING__SET, 0);
    g_autoptr(Value) prior =
        state_of(shape, "{'rule': [{'port': 1, 'arn': 'z'}, {'port': 2, 'arn': 'a'}]}");
    g_autoptr(Value) config = state_of(shape, "{'rule': [{'port': 1}, {'port': 3}]}");
    g_autoptr(Value) proposed = tf_propose(shape, prior, config);
    assert_value(value_get(proposed, "rule"),
                 "[{'port': 1, 'arn': 'z', 'key': null}, {'port': 3, 'arn': null, 'key': null}]");
}

/* `format` takes a number that rises, and one that falls. */
static Value *rules_of(const TfShape *shape, int count, const char *format)
{
    g_autoptr(GString) json = g_string_new("{'rule': [");
    for (int i = 0; i < count; i++) {
        g_string_append(json, i ? ", " : "");
        g_string_append_printf(json, format, i, count - i);
    }
    return state_of(shape, g_string_append(json, "]}")->str);
}

TEST(each_item_of_a_large_set_is_paired_whatever_its_place)
{
    const int count = 5000;
    g_autoptr(TfShape) shape = with_block(PB__NESTING__SET, 0);
    g_autoptr(Value) made = rules_of(shape, count, "{'port': %d, 'arn': 'a%d'}");
    g_autoptr(Value) planned = rules_of(shape, count, "{'port': %d, 'arn': '?'}");
    g_autoptr(Value) config = rules_of(shape, count, "{'port': %d}");
    g_autoptr(Value) proposed = tf_propose(shape, made, config);
    g_autoptr(Value) sorted = tf_conform_state(shape, proposed);
    assert_true(value_equal(sorted, made));

    Complaints complaints = {.call = &(Call){0}};
    tf_check_result(shape, planned, made, &complaints);
    assert_true(complaints_finish(&complaints, NULL));
}

TEST(items_of_a_list_keep_computed_values_by_position)
{
    g_autoptr(TfShape) shape = with_block(PB__NESTING__LIST, 0);
    g_autoptr(Value) prior = state_of(shape, "{'rule': [{'port': 1, 'arn': 'z'}]}");
    g_autoptr(Value) config = state_of(shape, "{'rule': [{'port': 3}, {'port': 1}]}");
    g_autoptr(Value) proposed = tf_propose(shape, prior, config);
    assert_value(value_get(proposed, "rule"),
                 "[{'port': 3, 'arn': 'z', 'key': null}, {'port': 1, 'arn': null, 'key': null}]");
}

TEST(a_secret_stays_marked_when_its_item_moves)
{
    g_autoptr(TfShape) shape = with_block(PB__NESTING__SET, 0);
    g_autoptr(Value) config = state_of(shape, "{'rule': [{'port': {'$secret': 1}}, {'port': 2}]}");
    g_autoptr(Value) result =
        state_of(shape, "{'rule': [{'port': 2, 'arn': 'a', 'key': 'k'}, {'port': 1, 'arn': 'z'}]}");
    g_autoptr(Value) marked = tf_mark_state(shape, result, config);
    const Value *rules = value_get(marked, "rule");
    assert_true(value_is_secret(value_get(value_at(rules, 0), "key")));
    assert_value(value_at(rules, 1), "{'port': {'$secret': 1}, 'arn': 'z', 'key': null}");
}

TEST(a_result_is_held_to_what_was_known_in_the_plan)
{
    const Pb__Nesting nestings[] = {PB__NESTING__LIST, PB__NESTING__SET};
    const char *const errors[] = {"rule[0].port: the provider planned 1 but produced 2", NULL};
    for (guint i = 0; i < G_N_ELEMENTS(nestings); i++) {
        g_autoptr(TfShape) shape = with_block(nestings[i], 0);
        g_autoptr(Value) planned =
            state_of(shape, "{'rule': [{'port': 1, 'arn': '?'}, {'port': 2, 'arn': '?'}]}");
        g_autoptr(Value) result =
            state_of(shape, "{'rule': [{'port': 2, 'arn': 'a'}, {'port': 1, 'arn': 'z'}]}");
        Complaints complaints = {.call = &(Call){0}};
        tf_check_result(shape, planned, result, &complaints);
        g_autoptr(GError) error = NULL;
        assert_int_equal(complaints_finish(&complaints, &error), !errors[i]);
        if (errors[i])
            assert_contains(error->message, errors[i]);
    }
}

TEST(a_layout_restores_terraforms_spelling_without_the_schema)
{
    g_autoptr(TfShape) lone = with_block(PB__NESTING__LIST, 1);
    g_autoptr(TfShape) untyped = of_type("['object', {'a': 'dynamic'}]");
    const struct {
        const TfShape *shape;
        const char *stored, *raw;
    } cases[] = {
        {lone, "{'rule': {'port': 1}}", "{'rule': [{'port': 1}]}"},
        {lone, "{'rule': null}", "{'rule': []}"},
        {untyped, "{'a': [1]}", "{'a': {'type': ['tuple', ['number']], 'value': [1]}}"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Value) stored = test_value(cases[i].stored);
        g_autoptr(Value) layout = tf_layout_of(cases[i].shape, stored, NULL);
        g_autoptr(Value) raw = tf_layout_restore(layout, stored);
        assert_value(raw, cases[i].raw);
    }
}

TEST(a_dynamic_value_goes_back_with_the_type_it_came_with)
{
    const char bytes[] = "\x81\xa1"
                         "a\x92\xc4\x0e[\"set\",\"bool\"]\x91\xc3";
    g_autoptr(TfShape) shape = of_type("['object', {'a': 'dynamic'}]");
    g_autoptr(TfPacked) received = tf_packed_new(g_strdup(bytes), strlen(bytes));
    g_autoptr(TfTypes) types = tf_types_new();
    g_autoptr(Value) value = tf_unpack(shape, received, types, NULL);
    g_autoptr(Value) layout = tf_layout_of(shape, value, types);

    g_autoptr(TfTypes) loaded = tf_types_new();
    tf_layout_add_types(layout, value, loaded);
    g_autoptr(TfPacked) sent = tf_pack(shape, value, loaded);
    assert_int_equal(sent->msgpack.len, strlen(bytes));
    assert_memory_equal(sent->msgpack.data, bytes, strlen(bytes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_survives_the_wire),
        cmocka_unit_test(an_unwritten_block_is_empty_in_the_way_of_its_nesting),
        cmocka_unit_test(a_refined_unknown_is_unknown),
        cmocka_unit_test(an_answer_of_another_shape_is_refused),
        cmocka_unit_test(too_many_blocks_are_refused),
        cmocka_unit_test(items_of_a_set_keep_their_own_computed_values),
        cmocka_unit_test(each_item_of_a_large_set_is_paired_whatever_its_place),
        cmocka_unit_test(items_of_a_list_keep_computed_values_by_position),
        cmocka_unit_test(a_secret_stays_marked_when_its_item_moves),
        cmocka_unit_test(a_result_is_held_to_what_was_known_in_the_plan),
        cmocka_unit_test(a_layout_restores_terraforms_spelling_without_the_schema),
        cmocka_unit_test(a_dynamic_value_goes_back_with_the_type_it_came_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
