/* What is marked as secret before an object is shown or stored. */
#include "base/path.h"
#include "resource/overlay.h"
#include "resource/secrecy.h"
#include "tests/support/check.h"

static gboolean is_secret_at(const Value *value, const char *path)
{
    return value_is_secret(path_lookup(value, path));
}

TEST(additional_secret_outputs_may_be_paths)
{
    g_auto(Object) object = {
        .inputs = test_value("{'tags': {'token': 'tiger-lily', 'team': 'payments'}}"),
        .outputs = test_value("{'tags': {'token': 'tiger-lily', 'team': 'payments'}, 'a.b': 1,"
                              " 'users': [{'pin': 1, 'id': 2}, {'pin': 3}], 'codes': [4, 5]}"),
    };
    Options options = {0};
    const char *paths[] = {"tags.token", "a.b", "users[*].pin", "codes[1]", "missing.key"};
    for (guint i = 0; i < G_N_ELEMENTS(paths); i++)
        names_add(&options.additional_secret_outputs, paths[i]);
    secrecy_mark(&object, &options);
    options_clear(&options);

    const char *secret[] = {"tags.token", "[\"a.b\"]", "users[0].pin", "users[1].pin", "codes[1]"};
    for (guint i = 0; i < G_N_ELEMENTS(secret); i++)
        assert_true(is_secret_at(object.outputs, secret[i]));
    assert_true(is_secret_at(object.inputs, "tags.token"));
    assert_false(is_secret_at(object.outputs, "tags.team"));
    assert_false(is_secret_at(object.outputs, "users[0].id"));
    assert_false(is_secret_at(object.outputs, "codes[0]"));
}

TEST(a_patched_object_keeps_its_own_inputs_secret_through_an_update)
{
    g_autoptr(Value) written = test_value("{'password': 'open-sesame'}");
    g_auto(Object) target = {.inputs = value_to_secret(written)};
    g_autoptr(Value) set = test_value("{'size': 2}");
    g_autoptr(Value) before = overlay_with_set(NULL, &target, "patch", set);
    g_autoptr(Value) after = overlay_after_update(before, written, NULL, NULL);
    assert_true(is_secret_at(overlay_own_inputs(after, &target), "password"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(additional_secret_outputs_may_be_paths),
        cmocka_unit_test(a_patched_object_keeps_its_own_inputs_secret_through_an_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
