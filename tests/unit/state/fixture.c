#include "tests/unit/state/fixture.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/urn.h"

int state_tests_set_up(void **state)
{
    g_autofree Scratch *home = scratch_new();
    g_setenv("XDG_STATE_HOME", home, TRUE);
    g_unsetenv("PULUMI_CONFIG_PASSPHRASE");
    g_unsetenv("PULUMI_CONFIG_PASSPHRASE_FILE");
    *state = vault_new();
    vault_set_passphrase(*state, "password");
    return 0;
}

int state_tests_tear_down(void **state)
{
    vault_free(*state);
    scratch_free(g_strdup(g_getenv("XDG_STATE_HOME")));
    return 0;
}

Store *open_store(const char *directory, const char *stack, Vault *vault)
{
    g_autoptr(GError) error = NULL;
    Store *store =
        store_open(&(StoreOptions){directory, "shop", stack, PULUMI_SALT, vault, NULL}, &error);
    assert_no_error(error);
    return store;
}

Store *open_locked_store(const char *directory, const char *stack, Vault *vault)
{
    g_autoptr(GError) error = NULL;
    Store *store = open_store(directory, stack, vault);
    store_lock(store, &error);
    assert_no_error(error);
    return store;
}

Snapshot *load(Store *store)
{
    g_autoptr(GError) error = NULL;
    Snapshot *snapshot = store_load(store, &error);
    assert_no_error(error);
    return snapshot;
}

Entry *thing(const char *name, const char *inputs)
{
    g_autofree char *urn = g_strconcat(URN_PREFIX, name, NULL);
    Entry *entry = entry_new(urn);
    entry->custom = TRUE;
    entry->object.id = g_strconcat("id-", name, NULL);
    entry->object.inputs = test_value(inputs);
    return entry;
}

static void set_every_option(Options *options, const char *other)
{
    *options = (Options){
        .protect = TRUE,
        .retain_on_delete = TRUE,
        .deleted_with = other,
        .import_id = intern("imported"),
        .replacement_trigger = test_value("{'$secret': 'canary-trigger'}"),
        .timeouts = {.create = 1.5, .update = 60, .delete = 90},
    };
    names_add(&options->replace_with, other);
    names_add(&options->ignore_changes, intern("tags"));
    names_add(&options->replace_on_changes, intern("size"));
    names_add(&options->additional_secret_outputs, intern("token"));
    names_add(&options->hide_diffs, intern("body"));
}

Entry *thing_with_everything(void)
{
    const char *other = intern(URN_PREFIX "other");
    Entry *entry = thing("all", "{'key': {'$secret': 'canary-input'}, 'big': 9007199254740993, "
                                "'less': -3, 'part': 0.1, 'none': null, 'list': [true, [], {}]}");
    g_free(entry->object.id);
    entry->object.id = g_strdup("id-of-canary-input");
    entry->object.outputs = test_value("{'login': {'$secret': {'canary-key': ['canary-out', 7]}}}");
    entry->object.private_state = test_value("{'raw': {'$secret': 'canary-private'}}");
    entry->parent = other;
    entry->provider = intern("urn:pulumi:dev::shop::pulumi:providers:test::default");
    entry->provider_id = intern("id-default");
    set_every_option(&entry->options, other);
    names_add(&entry->dependencies, other);
    entry->links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_array_append_val(entry->links, ((Link){intern("key"), other}));
    entry->external = entry->superseded = entry->pending_replacement = entry->tainted = TRUE;
    entry->init_errors = test_value("[{'$secret': 'canary-error'}]");
    entry->context = test_value("{'config': {'$secret': 'canary-context'}}");
    entry->patches = test_value("{'old': {'$secret': 'canary-patch'}}");
    entry->extra = test_value("{'created': '2024-01-01T00:00:00Z'}");
    return entry;
}

void put_in_a_run(Store *store, Entry *entry)
{
    g_autoptr(GError) error = NULL;
    store_begin_run(store, "up", "");
    store_put(store, entry);
    store_end_run(store, "done", &error);
    assert_no_error(error);
}

char *names_of(const Snapshot *snapshot)
{
    GString *names = g_string_new(NULL);
    FOR_EACH (const Entry, entry, snapshot->entries)
        g_string_append_printf(names, "%s%s%s", names->len ? " " : "", urn_name(entry->urn),
                               entry->superseded ? "(old)" : "");
    return g_string_free(names, FALSE);
}
