#include "base/intern.h"
#include "resource/urn.h"
#include "tests/unit/provider/builtin_rig.h"

#define STRING_TYPE "belay:random:String"

TEST(types_are_described_in_any_case)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    const PackageClass *class = rig->package->class;
    const Member *patch = class->describe(rig->package, MEMBER_RESOURCE, "belay:index:patch", NULL);
    assert_ptr_equal(patch->token, intern(PATCH_TYPE));
    assert_true(g_strv_equal(patch->inputs, (const char *[]){"target", "set", NULL}));
    assert_true(g_strv_equal(patch->outputs, (const char *[]){"target", "set", "outputs", NULL}));
    assert_null(class->describe(rig->package, MEMBER_PROVIDER, NULL, NULL)->inputs[0]);

    assert_null(class->describe(rig->package, MEMBER_RESOURCE, "belay:local:Fiel", &rig->error));
    assert_contains(rig->error->message, "did you mean \"belay:local:File\"");
}

TEST(a_string_draws_on_every_letter_and_digit)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    assert_true(rig_up(rig, "{'length': '10000'}"));
    const char *result = value_string(rig_output(rig, "result"));
    assert_int_equal(strlen(result), 10000);
    for (int c = 1; c < 256; c++)
        assert_int_equal(strchr(result, c) != NULL, g_ascii_isalnum(c));
}

TEST(a_string_lasts_until_an_input_really_changes)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    assert_true(rig_up(rig, "{'length': 20}"));
    g_autoptr(Value) first = value_ref(rig_output(rig, "result"));
    assert_true(rig_refresh(rig) && rig_up(rig, "{'length': 20, 'secret': false, 'keepers': {}}"));
    assert_true(value_equal(rig_output(rig, "result"), first));
    assert_true(rig_plan(rig, "{'length': 20, 'keepers': {'a': 1}}"));
    assert_string_equal(rig->proposal.replace_paths->pdata[0], "keepers.a");
    assert_value(value_get(rig->proposal.outputs, "result"), "'?'");
}

TEST(a_secret_string_is_secret_from_the_plan_on_and_has_its_own_id)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    g_autoptr(Rig) other = rig_new(STRING_TYPE);
    assert_true(rig_up(rig, "{'length': 20, 'secret': true}") && rig_up(other, "{'length': 20}"));
    assert_true(value_is_secret(value_get(rig->proposal.outputs, "result")));
    assert_true(value_is_secret(rig_output(rig, "result")));
    assert_lacks(rig->object.id, value_string(rig_output(rig, "result")));
    assert_string_not_equal(rig->object.id, other->object.id);
}

TEST(a_length_out_of_range_is_refused)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    assert_false(rig_plan(rig, "{'length': 0}"));
    assert_false(rig_plan(rig, "{'length': 1.5}"));
    assert_false(rig_plan(rig, "{'length': 65537}"));
    assert_contains(rig->error->message, "from 1 to 65536");
}

TEST(only_a_plain_string_can_be_imported)
{
    g_autoptr(Rig) rig = rig_new(STRING_TYPE);
    assert_true(rig_import(rig, "abc123", NULL));
    assert_value(rig->object.outputs, "{'length': 6, 'result': 'abc123'}");
    assert_false(rig_import(rig, "abc123", "{'length': 6, 'secret': true}"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_are_described_in_any_case),
        cmocka_unit_test(a_string_draws_on_every_letter_and_digit),
        cmocka_unit_test(a_string_lasts_until_an_input_really_changes),
        cmocka_unit_test(a_secret_string_is_secret_from_the_plan_on_and_has_its_own_id),
        cmocka_unit_test(a_length_out_of_range_is_refused),
        cmocka_unit_test(only_a_plain_string_can_be_imported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
