#include "base/error.h"
#include "state/folder.h"
#include "state/history.h"
#include "state/local/files.h"
#include "state/stacks.h"
#include "tests/unit/state/fixture.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum {
    NOBODY = 65534,
};

static void deploy(const char *project, const char *stack, const char *name, Vault *vault)
{
    g_autoptr(Store) store = open_locked_store(project, stack, vault);
    g_autoptr(Entry) entry = thing(name, "{}");
    put_in_a_run(store, entry);
}

static void assert_stored(const char *project, const char *stack, const char *names, Vault *vault)
{
    g_autoptr(Store) store = open_store(project, stack, vault);
    g_autoptr(Snapshot) snapshot = load(store);
    assert_names(snapshot, names);
}

static void clean(const char *project)
{
    scratch_free(folder_path(project, ""));
}

static void run_sql(const char *project, const char *script)
{
    g_autofree char *path = folder_path(project, "state.db");
    sqlite3 *handle = NULL;
    assert_true(folder_make(project, NULL));
    assert_int_equal(sqlite3_open(path, &handle), SQLITE_OK);
    assert_int_equal(sqlite3_exec(handle, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(handle);
}

static void assert_refused(const char *project, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(store_open(&(StoreOptions){.project_directory = project, .stack = "dev"}, &error));
    assert_contains(error->message, ".belay/state.db");
    assert_contains(error->message, cause);
}

static void assert_private(const char *path, guint mode)
{
    GStatBuf status;
    assert_int_equal(g_stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, mode);
}

static void assert_files_keep_secrets(const char *folder)
{
    assert_private(folder, 0700);
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *content = NULL;
        gsize size = 0;
        assert_private(path, 0600);
        assert_true(g_file_get_contents(path, &content, &size, NULL));
        assert_null(memmem(content, size, "canary", strlen("canary")));
    }
}

TEST(reading_creates_nothing)
{
    g_autoptr(Scratch) project = scratch_new();
    assert_stored(project, "dev", "", *state);
    g_autoptr(GDir) directory = g_dir_open(project, 0, NULL);
    assert_null(g_dir_read_name(directory));
}

TEST(files_are_private_ignored_and_free_of_secrets)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autoptr(Store) store = open_locked_store(project, "dev", *state);
    g_autoptr(Entry) entry = thing_with_everything();
    value_assign(&entry->init_errors, test_value("['refused canary-input']"));
    store_begin_run(store, "up", "");
    store_open_operation(store, OPERATION_CREATING, entry);
    assert_true(store_flush(store, NULL));
    put_in_a_run(store, entry);

    g_autofree char *folder = folder_path(project, "");
    g_autofree char *copy = files_copy_path(project);
    g_autofree char *copies = g_path_get_dirname(copy);
    g_autofree char *ignore = scratch_read(project, ".belay/.gitignore");
    assert_files_keep_secrets(folder);
    assert_files_keep_secrets(copies);
    assert_string_equal(ignore, "*\n");
}

TEST(a_lock_stops_only_other_writers_of_its_stack)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autoptr(Store) other = open_store(project, "dev", *state);
    g_autoptr(Store) holder = open_locked_store(project, "dev", *state);
    g_autoptr(Entry) flushed = thing("flushed", "{}");
    g_autoptr(Entry) gathered = thing("gathered", "{}");
    store_put(holder, flushed);
    assert_true(store_flush(holder, NULL));
    store_put(holder, gathered);

    g_autoptr(GError) error = NULL;
    g_autofree char *pid = g_strdup_printf("(pid %d) since", getpid());
    assert_false(store_lock(other, &error));
    assert_true(g_error_matches(error, BELAY_ERROR, BELAY_ERROR_LOCKED));
    assert_contains(error->message, pid);
    g_autoptr(Snapshot) snapshot = load(other);
    assert_names(snapshot, "flushed");
    g_autofree PastRun *run = history_run(other, 1, NULL);
    assert_string_equal(run->result, "running");
    deploy(project, "prod", "elsewhere", *state);
    g_autoptr(Snapshot) prod = store_load_stack(holder, NULL, "prod", NULL);
    assert_names(prod, "elsewhere");
    assert_null(store_load_stack(holder, NULL, "staging", NULL));

    store_unlock(holder);
    assert_true(store_lock(other, NULL));
}

TEST(a_killed_process_frees_its_lock_and_leaves_its_journal)
{
    g_autoptr(Scratch) project = scratch_new();
    pid_t child = fork();
    if (child == 0) {
        Store *store = open_locked_store(project, "dev", *state);
        store_begin_run(store, "up", "");
        store_open_operation(store, OPERATION_CREATING, thing("a", "{}"));
        store_flush(store, NULL);
        kill(getpid(), SIGKILL);
    }
    waitpid(child, NULL, 0);

    g_autoptr(Store) store = open_store(project, "dev", *state);
    assert_null(store_lock_holder(store));
    g_autofree PastRun *run = history_run(store, 1, NULL);
    assert_string_equal(run->result, "interrupted");
    assert_true(store_lock(store, NULL));
    g_autoptr(Snapshot) snapshot = load(store);
    assert_int_equal(snapshot->operations->len, 1);
}

TEST(the_holder_of_a_broken_lock_cannot_overwrite_its_successor)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autoptr(Store) holder = open_locked_store(project, "dev", *state);
    g_autoptr(Store) breaker = open_store(project, "dev", *state);
    assert_true(store_break_lock(breaker, NULL));
    deploy(project, "dev", "new", *state);

    g_autoptr(Entry) late = thing("late", "{}");
    g_autoptr(GError) error = NULL;
    store_put(holder, late);
    assert_false(store_flush(holder, &error));
    assert_contains(error->message, "lock was broken");
    assert_stored(project, "dev", "new", *state);
}

TEST(a_cleaned_project_is_read_from_its_copy_and_says_so)
{
    g_autoptr(Scratch) project = scratch_new();
    deploy(project, "dev", "a", *state);
    clean(project);

    g_autoptr(Store) store = open_store(project, "dev", *state);
    g_autofree char *notice = store_notice(store);
    g_autofree char *copy = files_copy_path(project);
    assert_contains(notice, copy);
    assert_null(store_notice(store));
    assert_stored(project, "dev", "a", *state);
    assert_null(scratch_read(project, ".belay/state.db"));

    deploy(project, "dev", "b", *state);
    assert_stored(project, "dev", "a b", *state);
    assert_null(files_notice(project));
}

TEST(a_removed_stack_does_not_come_back_from_the_copy)
{
    g_autoptr(Scratch) project = scratch_new();
    deploy(project, "dev", "a", *state);
    deploy(project, "prod", "b", *state);
    g_autoptr(Store) store = open_locked_store(project, "prod", *state);
    assert_true(store_delete(store, NULL));
    clean(project);
    assert_false(stack_check_exists(store, project, "prod", NULL));
    assert_stored(project, "prod", "", *state);
    assert_stored(project, "dev", "a", *state);
}

TEST(a_new_passphrase_covers_history_and_the_copy)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autoptr(Store) store = open_locked_store(project, "dev", *state);
    g_autoptr(Entry) entry = thing("a", "{'key': {'$secret': 'first'}}");
    put_in_a_run(store, entry);
    value_assign(&entry->object.inputs, test_value("{'key': {'$secret': 'second'}}"));
    put_in_a_run(store, entry);
    g_autoptr(Vault) vault = vault_new();
    vault_set_passphrase(vault, "another");
    g_autofree char *salt = vault_make_salt(vault, NULL);
    assert_true(store_change_passphrase(store, vault, salt, NULL));
    clean(project);

    g_autoptr(Store) reopened = open_store(project, "dev", vault);
    assert_string_equal(store_salt(reopened), salt);
    g_autoptr(Snapshot) first = history_load(reopened, 1, NULL);
    assert_value(((Entry *)first->entries->pdata[0])->object.inputs,
                 "{'key': {'$secret': 'first'}}");
}

TEST(damaged_foreign_and_newer_files_are_refused_untouched)
{
    g_autoptr(Scratch) project = scratch_new();
    run_sql(project, "CREATE TABLE photos (name)");
    assert_refused(project, "no belay state");
    clean(project);

    deploy(project, "dev", "a", *state);
    run_sql(project, "PRAGMA user_version = 2");
    assert_refused(project, "upgrade belay");

    scratch_write(project, ".belay/state.db", "not a database");
    assert_refused(project, "damaged");
    assert_refused(project, "belay uses its copy");
    g_autofree char *content = scratch_read(project, ".belay/state.db");
    assert_string_equal(content, "not a database");
    scratch_write(project, ".belay/state.db", "");
    assert_refused(project, "no belay state");
}

TEST(a_write_with_no_room_loses_nothing_and_can_be_repeated)
{
    g_autoptr(Scratch) project = scratch_new();
    deploy(project, "dev", "a", *state);
    g_autoptr(Store) store = open_locked_store(project, "dev", *state);
    g_autoptr(Entry) entry = thing("b", "{}");
    g_autoptr(GError) error = NULL;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);

    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max});
    store_put(store, entry);
    gboolean flushed = store_flush(store, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(flushed);
    assert_contains(error->message, "cannot write .belay/state.db");
    assert_stored(project, "dev", "a", *state);

    store_put(store, entry);
    assert_true(store_end_run(store, "done", NULL));
    assert_stored(project, "dev", "a b", *state);
}

TEST(a_read_only_folder_can_be_read_but_not_locked)
{
    g_autoptr(Scratch) project = scratch_new();
    deploy(project, "dev", "a", *state);
    g_autofree char *folder = folder_path(project, "");
    g_autofree char *database = folder_path(project, "state.db");
    g_autofree char *lock = folder_path(project, "dev.lock");
    g_chmod(project, 0755);
    g_chmod(database, 0444);
    g_chmod(lock, 0444);
    g_chmod(folder, 0555);

    /* Modes do not bind root. */
    gboolean root = geteuid() == 0;
    assert_true(!root || setresuid(NOBODY, NOBODY, 0) == 0);
    g_autoptr(Store) store = open_store(project, "dev", *state);
    g_autoptr(Snapshot) snapshot = load(store);
    g_autoptr(GError) error = NULL;
    gboolean locked = store_lock(store, &error);
    assert_true(!root || setresuid(0, 0, 0) == 0);
    g_chmod(folder, 0700);

    assert_names(snapshot, "a");
    assert_false(locked);
    assert_contains(error->message, "Permission denied");
}

TEST(a_state_of_format_1_opens_whole)
{
    g_autoptr(Scratch) project = scratch_new();
    g_autofree char *script = scratch_read("tests/unit/state", "format-1.sql");
    run_sql(project, script);

    g_autoptr(Store) store = open_locked_store(project, "dev", *state);
    g_autoptr(Snapshot) snapshot = load(store);
    g_autoptr(Snapshot) first = history_load(store, 1, NULL);
    g_autoptr(Entry) expected = thing_with_everything();
    assert_names(first, "other");
    assert_names(snapshot, "other all(old)");
    assert_true(entry_identical(snapshot->entries->pdata[1], expected));
    assert_value(((Entry *)first->entries->pdata[0])->object.inputs, "{'v': 1}");
    assert_value(((Operation *)snapshot->operations->pdata[0])->entry->object.inputs, "{'v': '?'}");
    assert_value(snapshot->extra, "{'metadata': {}}");
    assert_float_equal(store_expected_seconds(store, "create", URN_PREFIX "other", ""), 1.5, 0);
}

TEST(a_stack_exists_by_its_state_or_its_config)
{
    g_autoptr(Scratch) project = scratch_new();
    deploy(project, "prod", "a", *state);
    scratch_write(project, "Pulumi.yaml", "");
    scratch_write(project, "Pulumi.eu.west.yaml", "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = open_store(project, "dev", *state);
    assert_true(stack_check_exists(store, project, "eu.west", NULL));
    assert_false(stack_check_exists(store, project, "prd", &error));
    assert_contains(error->message, "only dev, eu.west, prod;");
    assert_false(stack_check_name("../up", NULL));

    assert_string_equal(stack_selected(project), "dev");
    assert_true(stack_select(project, "prod", NULL));
    assert_string_equal(stack_selected(project), "prod");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_creates_nothing),
        cmocka_unit_test(files_are_private_ignored_and_free_of_secrets),
        cmocka_unit_test(a_lock_stops_only_other_writers_of_its_stack),
        cmocka_unit_test(a_killed_process_frees_its_lock_and_leaves_its_journal),
        cmocka_unit_test(the_holder_of_a_broken_lock_cannot_overwrite_its_successor),
        cmocka_unit_test(a_cleaned_project_is_read_from_its_copy_and_says_so),
        cmocka_unit_test(a_removed_stack_does_not_come_back_from_the_copy),
        cmocka_unit_test(a_new_passphrase_covers_history_and_the_copy),
        cmocka_unit_test(damaged_foreign_and_newer_files_are_refused_untouched),
        cmocka_unit_test(a_write_with_no_room_loses_nothing_and_can_be_repeated),
        cmocka_unit_test(a_read_only_folder_can_be_read_but_not_locked),
        cmocka_unit_test(a_state_of_format_1_opens_whole),
        cmocka_unit_test(a_stack_exists_by_its_state_or_its_config),
    };
    return cmocka_run_group_tests(tests, state_tests_set_up, state_tests_tear_down);
}
