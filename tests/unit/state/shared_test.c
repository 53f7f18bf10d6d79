/* What the store in a bucket does after a write has failed. */
#include "tests/unit/state/fixture.h"

#include <glib/gstdio.h>

#define JOURNALS ".pulumi/belay-journals"
#define CHECKPOINT ".pulumi/stacks/shop/dev.json"

static Store *open_shared(const char *folder, Vault *vault)
{
    Backend backend = {"file://.", folder};
    Store *store =
        store_open(&(StoreOptions){folder, "shop", "dev", PULUMI_SALT, vault, &backend}, NULL);
    assert_true(store_lock(store, NULL));
    return store;
}

/* With a file in the place of the journals' folder, they can be neither listed nor written. */
static void flush_in_an_outage(Store *store, const char *folder)
{
    g_autofree char *journals = g_build_filename(folder, JOURNALS, NULL);
    g_autofree char *aside = g_build_filename(folder, "aside", NULL);
    assert_int_equal(g_rename(journals, aside), 0);
    scratch_write(folder, JOURNALS, "");
    assert_false(store_flush(store, NULL));
    assert_int_equal(g_unlink(journals), 0);
    assert_int_equal(g_rename(aside, journals), 0);
}

TEST(a_result_outlives_a_refresh_that_fails)
{
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Store) store = open_shared(folder, *state);
    g_autoptr(Entry) a = thing("a", "{}");
    g_autoptr(Entry) b = thing("b", "{}");
    put_in_a_run(store, a);

    store_put(store, b);
    flush_in_an_outage(store, folder);
    assert_true(store_end_run(store, "done", NULL));
    g_autoptr(Snapshot) snapshot = load(store);
    assert_names(snapshot, "a b");
}

TEST(a_lock_that_stays_after_a_conflict_is_reported)
{
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Store) store = open_shared(folder, *state);
    g_autoptr(Entry) entry = thing("a", "{}");
    store_put(store, entry);
    assert_true(store_flush(store, NULL));

    scratch_write(folder, CHECKPOINT, "{\"version\": 3, \"checkpoint\": {}}");
    store_unlock(store);
    g_autofree char *notice = store_notice(store);
    assert_non_null(notice);
    assert_contains(notice, "stays locked");
}

TEST(a_salvaged_id_stays_secret)
{
    g_autoptr(Scratch) folder = scratch_new();
    g_autoptr(Store) store = open_shared(folder, *state);
    g_autoptr(Entry) a = thing("a", "{'name': {'$secret': 'canary-name'}}");
    put_in_a_run(store, a);
    g_autoptr(Snapshot) before = load(store);
    g_autoptr(Entry) b = thing("b", "{}");
    g_free(b->object.id);
    b->object.id = g_strdup("id-canary-name");
    store_put(store, b);
    assert_true(store_flush(store, NULL));

    g_autofree char *written = scratch_read(folder, CHECKPOINT);
    g_autofree char *rewritten = g_strconcat(written, "\n", NULL);
    scratch_write(folder, CHECKPOINT, rewritten);
    store_unlock(store);
    assert_true(store_break_lock(store, NULL));
    g_autofree char *folded = scratch_read(folder, CHECKPOINT);
    assert_contains(folded, "pending_operations");
    assert_lacks(folded, "canary");
    g_autoptr(Snapshot) after = load(store);
    const Operation *operation = after->operations->pdata[0];
    assert_string_equal(operation->entry->object.id, "id-canary-name");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_outlives_a_refresh_that_fails),
        cmocka_unit_test(a_lock_that_stays_after_a_conflict_is_reported),
        cmocka_unit_test(a_salvaged_id_stays_secret),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
