/* What is written back when a patch is taken off. */
#include "resource/overlay.h"
#include "tests/support/check.h"

/* The inputs that take off a patch of `rules[0].open`, from a target that was as given. */
static Value *inputs_to_unpatch(const char *inputs, const char *outputs)
{
    g_auto(Object) target = {.inputs = test_value(inputs), .outputs = test_value(outputs)};
    g_autoptr(Value) set = test_value("{'rules[0].open': 'patched'}");
    g_autoptr(Value) overlay = overlay_with_set(NULL, &target, "patch", set);
    return overlay_inputs_between(overlay, NULL, &target, NULL);
}

TEST(an_item_gets_back_its_own_value_wherever_the_provider_lists_it)
{
    g_autoptr(Value) inputs = inputs_to_unpatch(
        "{'rules': [{'port': '22', 'to': ['b', 'a']}, {'port': 443}]}",
        "{'rules': [{'port': 443, 'open': 'all'}, {'port': 22, 'to': ['a', 'b'], 'open': 'no'}]}");
    assert_value(inputs,
                 "{'rules': [{'port': '22', 'to': ['b', 'a'], 'open': 'no'}, {'port': 443}]}");
}

TEST(an_item_that_cannot_be_told_from_another_gets_nothing_back)
{
    const char *written = "{'rules': [{'port': 22}, {'port': 22, 'open': 'all'}]}";
    g_autoptr(Value) inputs = inputs_to_unpatch(
        written, "{'rules': [{'port': 22, 'open': 'all'}, {'port': 22, 'open': 'no'}]}");
    assert_value(inputs, written);
}

TEST(an_only_item_gets_its_value_back_however_the_provider_spells_it)
{
    g_autoptr(Value) inputs = inputs_to_unpatch("{'rules': [{'port': 'ssh'}]}",
                                                "{'rules': [{'port': 22, 'open': 'no'}]}");
    assert_value(inputs, "{'rules': [{'port': 'ssh', 'open': 'no'}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_item_gets_back_its_own_value_wherever_the_provider_lists_it),
        cmocka_unit_test(an_item_that_cannot_be_told_from_another_gets_nothing_back),
        cmocka_unit_test(an_only_item_gets_its_value_back_however_the_provider_spells_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
