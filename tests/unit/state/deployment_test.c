#include "base/error.h"
#include "base/value_json.h"
#include "resource/special.h"
#include "state/deployment.h"
#include "tests/unit/state/fixture.h"

#define SECRET "'" SIGNATURE_KEY "': '" SIGNATURE_SECRET "'"
#define RESOURCES(list) "{'version': 3, 'deployment': {'resources': [" list "]}}"
#define NAMED(name, fields) "{'urn': '" URN_PREFIX name "', 'custom': true" fields "}"

static char *export_text(const Snapshot *snapshot, Vault *vault, gboolean reveal)
{
    g_autoptr(GBytes) text =
        deployment_export(snapshot, &(Cipher){vault, PULUMI_SALT}, reveal, NULL);
    return g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
}

/* In `text`, ' stands for ". */
static Snapshot *import_text(const char *text, Vault *vault, GError **error)
{
    g_autoptr(GBytes) content =
        g_bytes_new_take(g_strdelimit(g_strdup(text), "'", '"'), strlen(text));
    return deployment_import(content, vault, error);
}

static void assert_survives(Entry *entry, Vault *vault, gboolean reveal)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    g_ptr_array_add(snapshot->entries, entry_ref(entry));
    snapshot_take_operation(snapshot, 1, OPERATION_DELETING, entry_ref(entry));
    g_autofree char *text = export_text(snapshot, vault, reveal);
    assert_int_equal(strstr(text, "canary") != NULL, reveal);

    g_autoptr(GError) error = NULL;
    g_autoptr(Snapshot) imported = import_text(text, vault, &error);
    assert_no_error(error);
    const Operation *operation = imported->operations->pdata[0];
    assert_true(entry_identical(imported->entries->pdata[0], entry));
    assert_true(entry_identical(operation->entry, entry));
    assert_int_equal(operation->kind, OPERATION_DELETING);
}

TEST(every_field_survives_export_and_import)
{
    g_autoptr(Entry) entry = thing_with_everything();
    assert_survives(entry, *state, FALSE);
    assert_survives(entry, *state, TRUE);
}

TEST(unknowns_and_maps_that_look_like_secrets_survive)
{
    g_autoptr(Entry) entry =
        thing("a", "{'later': '?', 'fake': {" SECRET ", '" SIGNATURE_KEY "_': '" SIGNATURE_SECRET
                   "', 'plaintext': '1', 'real': {'$secret': {" SECRET ", 'x': 'canary'}}}}");
    assert_survives(entry, *state, FALSE);
}

TEST(the_deepest_value_and_awkward_scalars_survive)
{
    g_autoptr(Entry) entry =
        thing("a", "{'k': [{}, [], null, 0.1, 1e300, -9223372036854775807, '\\u0001é']}");
    Value *deep = value_new_string("canary");
    for (guint depth = 0; depth < VALUE_MAX_DEPTH; depth++) {
        Value *list = value_new_list();
        value_list_take(list, deep);
        deep = list;
    }
    value_assign(&entry->object.outputs, value_new_map());
    value_map_take(entry->object.outputs, "deep", deep);
    assert_survives(entry, *state, TRUE);
}

TEST(a_number_that_pulumi_writes_with_twenty_digits_is_read)
{
    g_autoptr(Snapshot) snapshot =
        import_text(RESOURCES(NAMED("a", ", 'inputs': {'k': 20000000000000000000}")), *state, NULL);
    assert_value(((Entry *)snapshot->entries->pdata[0])->object.inputs, "{'k': 2e19}");
}

TEST(what_belay_does_not_use_is_kept)
{
    const char *original =
        "{'version': 4, 'features': ['byteString', 'hooks'], 'deployment': {"
        "'manifest': {'time': '2025-01-01T00:00:00Z', 'magic': 'm', 'version': 'v3.200.0'},"
        "'secrets_providers': {'type': 'passphrase', 'state': {'salt': '" PULUMI_SALT "'}},"
        "'metadata': {'note': 1}, 'resources': [{'urn': '" URN_PREFIX "a', 'custom': false,"
        "'type': 'test:index:Thing', 'sourcePosition': 'a.ts#3', 'resourceHooks': {'x': ['y']}}]}}";
    g_autoptr(Store) store = open_locked_store(NULL, "dev", *state);
    g_autoptr(Snapshot) empty = load(store);
    g_autoptr(Snapshot) imported = import_text(original, *state, NULL);
    store_replace(store, empty, imported);
    assert_true(store_end_run(store, "done", NULL));

    g_autoptr(Snapshot) stored = load(store);
    g_autofree char *text = export_text(stored, *state, FALSE);
    g_autoptr(Value) exported = value_parse(text, NULL);
    assert_value(exported, original);
}

TEST(a_secret_within_a_secret_is_not_encrypted_twice)
{
    g_autoptr(Snapshot) snapshot = import_text(
        RESOURCES(NAMED("a", ", 'inputs': {'k': {" SECRET ", 'plaintext': '[{\\'" SIGNATURE_KEY
                             "\\': \\'" SIGNATURE_SECRET "\\', \\'ciphertext\\': \\'7\\'}]'}}")),
        *state, NULL);
    assert_value(((Entry *)snapshot->entries->pdata[0])->object.inputs, "{'k': {'$secret': [7]}}");
}

TEST(a_superseded_entry_is_exported_after_its_replacement)
{
    g_autoptr(Snapshot) snapshot =
        import_text(RESOURCES(NAMED("a", ", 'delete': true") "," NAMED("a", "") "," NAMED("b", "")),
                    *state, NULL);
    g_autofree char *text = export_text(snapshot, *state, FALSE);
    g_autoptr(Snapshot) exported = import_text(text, *state, NULL);
    assert_names(exported, "a a(old) b");
    assert_contains(text, "\"version\": 3");
}

TEST(a_bad_export_is_explained_without_quoting_it)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{'version': 3, 'deployment': {'x': 'canary", "cut short"},
        {"{'version': 3, 'deployment': {}} canary", "column 34: trailing garbage"},
        {"{'version': 3, 'deployment': {'x': 'canary\\q'}}", "occurs before a character"},
        {"{'version': 3,\n'deployment': canary}", "line 2"},
        {"{'version': 3, 'deployment': {}} canary", "line 1"},
        {"{'version': 3, 'deployment': {'canary': 1, 'canary': 2}}", "same key twice"},
        {"{'version': 3, 'deployment': {'x': 'a\\u0000canary'}}", "NUL"},
        {"{'version': 3, 'deployment': {'a\\u0000canary': 1}}", "NUL"},
        {"{'version': 3, 'deployment': {'x': '\\uD83D\\u0041canary'}}", "surrogate pair"},
        {"{'version': 3, 'deployment': {'canary': '\\ud83d'}}", "surrogate pair"},
        {"{'version': 5, 'deployment': {'x': '\\ud83d\\ude00 \\\\ud83d'}}", "not 3 or 4"},
        {"{'version': 3, 'deployment': {'x': 1e999}}", "too large"},
        {"{'version': 4, 'terraform_version': '1.9'}", "no \"deployment\""},
        {"{'version': 5, 'deployment': {}}", "not 3 or 4"},
        {"{'version': 4, 'features': ['warp'], 'deployment': {}}", "\"warp\""},
        {"{'version': 3, 'deployment': {'resources': 'canary'}}", "must be a list"},
        {"{'version': 3, 'deployment': {'pending_operations': [{}]}}", "must be creating"},
        {RESOURCES("{'urn': 'canary'}"), "resources[0]: \"urn\" must be"},
        {RESOURCES(NAMED("a", ", 'inputs': 'canary'")), "a: \"inputs\" must be a map"},
        {RESOURCES(NAMED("a", ", 'id': {" SECRET ", 'plaintext': 'canary'}")), "invalid JSON"},
        {RESOURCES(NAMED("a", ", 'id': {" SECRET ", 'ciphertext': 'canary'}")), "--show-secrets"},
        {RESOURCES(NAMED("a", ", 'dependencies': ['" URN_PREFIX "b']")), "is missing"},
        {RESOURCES(NAMED("a", ", 'parent': '" URN_PREFIX "b'") "," NAMED("b", "")), "come after"},
        {RESOURCES(NAMED("a", "") "," NAMED("a", "")), "twice"},
        {RESOURCES("{'urn': '" URN_PREFIX "a', 'id': 'canary'}"), "not \"custom\""},
        {RESOURCES("{'urn': 'urn:pulumi:prod::shop::t:i:T::a'}"), "another stack"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Snapshot) snapshot = import_text(cases[i][0], *state, &error);
        assert_false(snapshot && deployment_check(snapshot, "shop", "dev", &error));
        assert_contains(error->message, cases[i][1]);
        assert_lacks(error->message, "canary");
    }
}

TEST(a_byte_order_mark_and_a_checkpoint_file_are_accepted)
{
    g_autoptr(Snapshot) snapshot =
        import_text("\xEF\xBB\xBF{'version': 3,\r\n'checkpoint': {'latest': {'resources': [" NAMED(
                        "a", ", 'inputs': null") "]}}}",
                    *state, NULL);
    assert_names(snapshot, "a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_survives_export_and_import),
        cmocka_unit_test(unknowns_and_maps_that_look_like_secrets_survive),
        cmocka_unit_test(the_deepest_value_and_awkward_scalars_survive),
        cmocka_unit_test(a_number_that_pulumi_writes_with_twenty_digits_is_read),
        cmocka_unit_test(what_belay_does_not_use_is_kept),
        cmocka_unit_test(a_secret_within_a_secret_is_not_encrypted_twice),
        cmocka_unit_test(a_superseded_entry_is_exported_after_its_replacement),
        cmocka_unit_test(a_bad_export_is_explained_without_quoting_it),
        cmocka_unit_test(a_byte_order_mark_and_a_checkpoint_file_are_accepted),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
