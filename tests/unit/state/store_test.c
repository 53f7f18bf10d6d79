#include "base/error.h"
#include "base/intern.h"
#include "resource/special.h"
#include "state/history.h"
#include "tests/unit/state/fixture.h"

static void assert_round_trip(Entry *entry, Vault *vault)
{
    g_autoptr(Store) store = open_locked_store(NULL, "dev", vault);
    put_in_a_run(store, entry);
    g_autoptr(Snapshot) snapshot = load(store);
    assert_int_equal(snapshot->entries->len, 1);
    const Entry *loaded = snapshot->entries->pdata[0];
    assert_int_equal(loaded->key, entry->key);
    assert_true(entry_identical(loaded, entry));
}

TEST(every_field_comes_back_as_it_went)
{
    g_autoptr(Entry) entry = thing_with_everything();
    assert_round_trip(entry, *state);
}

TEST(values_that_look_special_are_ordinary)
{
    g_autoptr(Entry) entry = thing("a", "{'map': {'" SIGNATURE_KEY "': '" SIGNATURE_SECRET
                                        "', 'plaintext': '1'}, 'text': '" UNKNOWN_SENTINEL "'}");
    assert_round_trip(entry, *state);
}

TEST(the_deepest_value_comes_back)
{
    g_autoptr(Entry) entry = thing("a", "{'leaf': {'$secret': 1}}");
    for (guint depth = 2; depth < VALUE_MAX_DEPTH; depth++) {
        Value *outer = value_new_map();
        value_map_take(outer, "in", entry->object.inputs);
        entry->object.inputs = outer;
    }
    assert_round_trip(entry, *state);
}

TEST(an_open_operation_keeps_its_unknowns_and_its_subject)
{
    g_autoptr(Store) store = open_locked_store(NULL, "dev", *state);
    g_autoptr(Entry) entry = thing("a", "{'later': '?', 'hidden': {'$secret': ['?']}}");
    put_in_a_run(store, entry);
    gint64 closed = store_open_operation(store, OPERATION_DELETING, entry);
    gint64 open = store_open_operation(store, OPERATION_UPDATING, entry);
    store_close_operation(store, closed);
    assert_true(store_flush(store, NULL));

    g_autoptr(Snapshot) snapshot = load(store);
    assert_int_equal(snapshot->operations->len, 1);
    const Operation *operation = snapshot->operations->pdata[0];
    assert_int_equal(operation->key, open);
    assert_int_equal(operation->kind, OPERATION_UPDATING);
    assert_int_equal(operation->entry->key, entry->key);
    assert_true(entry_identical(operation->entry, entry));
}

TEST(the_revision_changes_with_the_content_only)
{
    g_autoptr(Store) store = open_locked_store(NULL, "dev", *state);
    g_autofree char *empty = store_revision(store, NULL);
    g_autoptr(Entry) entry = thing("a", "{}");
    put_in_a_run(store, entry);
    g_autofree char *changed = store_revision(store, NULL);
    store_begin_run(store, "up", "");
    assert_true(store_end_run(store, "done", NULL));

    g_autoptr(Snapshot) snapshot = load(store);
    assert_string_not_equal(changed, empty);
    assert_string_equal(snapshot->revision, changed);
}

TEST(writes_need_the_lock)
{
    g_autoptr(Store) store = open_store(NULL, "dev", *state);
    g_autoptr(Entry) entry = thing("a", "{}");
    g_autoptr(GError) error = NULL;
    store_put(store, entry);
    assert_false(store_flush(store, &error));
    assert_contains(error->message, "locked");
}

TEST(only_a_secret_needs_the_passphrase_and_a_salt)
{
    g_autoptr(Vault) vault = vault_new();
    g_autoptr(Store) store = store_open(&(StoreOptions){.stack = "dev", .vault = vault}, NULL);
    g_autoptr(Entry) plain = thing("plain", "{}");
    g_autoptr(Entry) along = thing("along", "{}");
    g_autoptr(Entry) secret = thing("secret", "{'key': {'$secret': 'x'}}");
    assert_true(store_lock(store, NULL));
    put_in_a_run(store, plain);
    assert_null(store_salt(store));

    g_autoptr(GError) error = NULL;
    store_put(store, along);
    store_put(store, secret);
    assert_false(store_flush(store, &error));
    assert_true(g_error_matches(error, BELAY_ERROR, BELAY_ERROR_PASSPHRASE));

    vault_set_passphrase(vault, "");
    put_in_a_run(store, secret);
    assert_non_null(store_salt(store));
    g_autoptr(Snapshot) snapshot = load(store);
    assert_names(snapshot, "plain secret");
}

static void add_needing(Snapshot *snapshot, const char *name, const char *needed, gboolean old)
{
    g_autofree char *urn = g_strconcat(URN_PREFIX, needed, NULL);
    Entry *entry = thing(name, "{}");
    names_add(&entry->dependencies, intern(urn));
    entry->superseded = old;
    g_ptr_array_add(snapshot->entries, entry);
}

TEST(entries_follow_what_they_need_despite_loops_and_gaps)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    add_needing(snapshot, "a", "b", FALSE);
    add_needing(snapshot, "b", "gone", FALSE);
    add_needing(snapshot, "c", "d", FALSE);
    add_needing(snapshot, "d", "c", FALSE);
    add_needing(snapshot, "e", "e", FALSE);
    snapshot_sort(snapshot);
    assert_names(snapshot, "b a d c e");
}

TEST(a_superseded_entry_is_needed_unless_that_makes_a_loop)
{
    g_autoptr(Snapshot) snapshot = snapshot_new();
    add_needing(snapshot, "user", "x", FALSE);
    add_needing(snapshot, "y", "x", FALSE);
    add_needing(snapshot, "x", "y", TRUE);
    add_needing(snapshot, "x", "gone", FALSE);
    snapshot_sort(snapshot);
    assert_names(snapshot, "x y x(old) user");
}

TEST(a_long_chain_sorts_without_recursion)
{
    enum {
        LENGTH = 200000,
    };
    /* URNs compare by address. Interning this many makes GLib leak its outgrown tables. */
    g_autofree char *urns = g_malloc0(LENGTH + 1);
    g_autoptr(Snapshot) snapshot = snapshot_new();
    for (guint i = 0; i < LENGTH; i++) {
        Entry *entry = entry_new(URN_PREFIX "link");
        entry->urn = &urns[i];
        entry->parent = &urns[i + 1];
        g_ptr_array_add(snapshot->entries, entry);
    }
    snapshot_sort(snapshot);
    assert_ptr_equal(((Entry *)snapshot->entries->pdata[0])->urn, &urns[LENGTH - 1]);
}

TEST(history_has_the_state_after_each_run)
{
    g_autoptr(Store) store = open_locked_store(NULL, "dev", *state);
    g_autoptr(Entry) a = thing("a", "{'v': 1}");
    g_autoptr(Entry) b = thing("b", "{}");
    put_in_a_run(store, a);
    store_begin_run(store, "up", "--replace a");
    store_put(store, b);
    for (gint64 version = 2; version <= 3; version++) {
        value_map_take(a->object.inputs, "v", value_new_int(version));
        store_put(store, a);
        assert_true(store_flush(store, NULL));
    }
    assert_true(store_end_run(store, "failed", NULL));
    store_remove(store, a);
    assert_true(store_end_run(store, "done", NULL));

    g_autoptr(Snapshot) first = history_load(store, 1, NULL);
    g_autoptr(Snapshot) second = history_load(store, 2, NULL);
    g_autoptr(Snapshot) third = history_load(store, 3, NULL);
    assert_names(first, "a");
    assert_names(second, "a b");
    assert_names(third, "b");
    assert_value(((Entry *)first->entries->pdata[0])->object.inputs, "{'v': 1}");
    assert_value(((Entry *)second->entries->pdata[0])->object.inputs, "{'v': 3}");
    assert_null(history_load(store, 4, NULL));
    g_autofree PastRun *run = history_run(store, 2, NULL);
    assert_string_equal(run->decisions, "--replace a");
    assert_string_equal(run->result, "failed");
}

TEST(a_step_is_expected_to_take_its_last_time_or_its_types_mean)
{
    g_autoptr(Store) store = open_locked_store(NULL, "dev", *state);
    assert_float_equal(store_expected_seconds(store, "create", "a", "T"), 0, 0);
    store_record_step(store, &(StepRecord){"create", "a", "T", "done", 1, 1});
    store_record_step(store, &(StepRecord){"create", "a", "T", "done", 2, 3});
    store_record_step(store, &(StepRecord){"create", "a", "T", "failed", 3, 100});
    assert_true(store_end_run(store, "failed", NULL));
    assert_float_equal(store_expected_seconds(store, "create", "a", "T"), 3, 0);
    assert_float_equal(store_expected_seconds(store, "create", "b", "T"), 2, 0);
    assert_float_equal(store_expected_seconds(store, "delete", "a", "T"), 0, 0);
    g_autoptr(GPtrArray) steps = history_steps(store, 1, NULL);
    assert_int_equal(steps->len, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back_as_it_went),
        cmocka_unit_test(values_that_look_special_are_ordinary),
        cmocka_unit_test(the_deepest_value_comes_back),
        cmocka_unit_test(an_open_operation_keeps_its_unknowns_and_its_subject),
        cmocka_unit_test(the_revision_changes_with_the_content_only),
        cmocka_unit_test(writes_need_the_lock),
        cmocka_unit_test(only_a_secret_needs_the_passphrase_and_a_salt),
        cmocka_unit_test(entries_follow_what_they_need_despite_loops_and_gaps),
        cmocka_unit_test(a_superseded_entry_is_needed_unless_that_makes_a_loop),
        cmocka_unit_test(a_long_chain_sorts_without_recursion),
        cmocka_unit_test(history_has_the_state_after_each_run),
        cmocka_unit_test(a_step_is_expected_to_take_its_last_time_or_its_types_mean),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
