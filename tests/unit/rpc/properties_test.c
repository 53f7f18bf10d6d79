#include "resource/special.h"
#include "rpc/pulumi/properties.h"
#include "tests/support/check.h"

#define ALL (ACCEPTS_SECRETS | ACCEPTS_REFERENCES | ACCEPTS_UNKNOWNS | ACCEPTS_OUTPUTS)
#define SPECIAL(signature, fields) "{'" SIGNATURE_KEY "': '" signature "', " fields "}"
#define REFERENCE(id) SPECIAL(SIGNATURE_REFERENCE, "'urn': 'u', 'id': " id)

static Value *carried(const Value *value, Accepts sender, Accepts receiver, GError **error)
{
    auto_message Pu__Struct *message = properties_encode(value, sender);
    g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(frame_pack(&message->base));
    auto_message Pu__Struct *arrived = frame_unpack(bytes, &pu__struct__descriptor, NULL);
    return properties_decode(arrived, receiver, error);
}

static void assert_arrives_as(const char *sent, Accepts sender, Accepts receiver,
                              const char *expected)
{
    g_autoptr(Value) value = test_value(sent);
    g_autoptr(Value) arrived = carried(value, sender, receiver, NULL);
    assert_value(arrived, expected);
}

TEST(a_peer_that_accepts_everything_gets_everything)
{
    static const char all[] = "{'': '', 'empty': [[], {}, null, false, 0], 'real': 2.5, 'u': ['?'],"
                              "'s': {'$secret': {'a': [1]}}, 'r': " REFERENCE("'?'") "}";
    assert_arrives_as(all, ALL, ALL, all);
}

TEST(other_peers_get_plain_values)
{
    assert_arrives_as("{'s': {'$secret': 'x'}, 'r': " REFERENCE("'i'") ", 'u': '?', 'l': ['?']}", 0,
                      0, "{'s': 'x', 'r': 'i', 'l': [null]}");
}

TEST(output_values_are_unwrapped_on_either_side)
{
    static const char sent[] = "{'a': " SPECIAL(SIGNATURE_OUTPUT, "'value': 1, 'secret': true") //
        ", 'b': " SPECIAL(SIGNATURE_OUTPUT, "'dependencies': ['u']") "}";
    static const char plain[] = "{'a': {'$secret': 1}, 'b': '?'}";
    assert_arrives_as(sent, ALL, 0, plain);
    assert_arrives_as(sent, ALL & ~ACCEPTS_OUTPUTS, ALL, plain);
    assert_arrives_as(sent, ALL, ALL, sent);
}

TEST(the_sentinel_of_any_type_is_unknown)
{
    assert_arrives_as("{'n': '3eeb2bf0-c639-47a8-9e75-3b44932eb421'}", ALL, ALL, "{'n': '?'}");
}

TEST(an_asset_keeps_only_the_fields_that_say_something)
{
    assert_arrives_as(
        "{'a': " SPECIAL(SIGNATURE_ASSET, "'text': 'x', 'uri': '', '__pulumiAsset': true") "}", ALL,
        ALL, "{'a': " SPECIAL(SIGNATURE_ASSET, "'text': 'x'") "}");
}

TEST(nesting_past_the_limit_is_refused)
{
    g_autoptr(Value) value = value_new_null();
    for (guint depth = 1; depth <= VALUE_MAX_DEPTH + 1; depth++) {
        Value *outer = value_new_map();
        value_map_take(outer, "a", value);
        value = outer;
        g_autoptr(GError) error = NULL;
        g_autoptr(Value) arrived = carried(value, ALL, ALL, &error);
        assert_int_equal(error != NULL, depth > VALUE_MAX_DEPTH);
    }
}

TEST(text_with_a_nul_and_malformed_maps_are_refused)
{
    Pu__Item item = PU__ITEM__INIT;
    item.kind_case = PU__ITEM__KIND_TEXT;
    item.text = (ProtobufCBinaryData){3, (guint8 *)"\xff\0b"};
    assert_null(property_decode(&item, ALL, NULL));
    item.kind_case = PU__ITEM__KIND_MAP;
    assert_null(property_decode(&item, ALL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_peer_that_accepts_everything_gets_everything),
        cmocka_unit_test(other_peers_get_plain_values),
        cmocka_unit_test(output_values_are_unwrapped_on_either_side),
        cmocka_unit_test(the_sentinel_of_any_type_is_unknown),
        cmocka_unit_test(an_asset_keeps_only_the_fields_that_say_something),
        cmocka_unit_test(nesting_past_the_limit_is_refused),
        cmocka_unit_test(text_with_a_nul_and_malformed_maps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
