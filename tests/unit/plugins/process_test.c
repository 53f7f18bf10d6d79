#include "base/error.h"
#include "base/intern.h"
#include "provider/install/terraform/locate.h"
#include "tests/support/packages.h"
#include "tests/unit/plugins/plugin_rig.h"

#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define PATIENCE_MS 20000
#define LONG_SLEEP "{'create_duration': '10m'}"

/* The time provider, behind a script that runs `prologue` and records each start. It is installed
 * in belay's cache under a new source each time. */
static PluginRig *wrapped(const char *prologue)
{
    PackageSpec time = {.name = "tf-time"};
    g_autofree char *real = tf_locate(&time, &time, NULL);
    assert_non_null(real);
    PluginRig *rig = plugin_new("tf-clock", NULL);
    g_autofree char *namespace = g_uuid_string_random();
    g_autofree char *source = g_strconcat(namespace, "/time", NULL);
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *platform = g_path_get_basename(folder);
    g_autofree char *name = g_build_filename("belay/plugins", TF_DEFAULT_HOST, source, "1.0.0",
                                             platform, "terraform-provider-time", NULL);
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\necho $$ >>starts\n%s\nexec '%s'\n", prologue, real);
    scratch_write(g_get_user_cache_dir(), name, script);
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);
    g_chmod(path, 0700);
    rig->spec.source = intern(source);
    plugin_use(rig, "time_sleep");
    return rig;
}

static PluginRig *started(const char *prologue)
{
    PluginRig *rig = wrapped(prologue);
    g_autoptr(GError) error = NULL;
    rig->provider = plugin_try_configure(rig, "{}", &error);
    assert_no_error(error);
    return rig;
}

static guint count_lines(const PluginRig *rig, const char *file)
{
    g_autofree char *text = scratch_read(rig->directory, file);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return g_strv_length(lines) - 1;
}

static pid_t first_pid(const PluginRig *rig, const char *file)
{
    g_autofree char *text = scratch_read(rig->directory, file);
    pid_t pid = g_ascii_strtoll(text, NULL, 10);
    assert_true(pid > 1);
    return pid;
}

static void assert_ends(pid_t pid)
{
    struct pollfd process = {syscall(SYS_pidfd_open, pid, 0), POLLIN, 0};
    if (process.fd < 0) {
        assert_int_equal(kill(pid, 0), -1);
        return;
    }
    assert_int_equal(poll(&process, 1, PATIENCE_MS), 1);
    close(process.fd);
}

static void reopen(PluginRig *rig)
{
    packages_free(rig->packages);
    rig->packages = test_packages(rig->directory);
    assert_non_null(packages_get(rig->packages, &rig->spec, NULL));
}

TEST(the_process_that_gave_the_schema_is_configured_and_then_shared)
{
    g_autoptr(PluginRig) rig = started("");
    rig->spec.version = intern("~> 1.0");
    assert_ptr_equal(plugin_try_configure(rig, "{}", NULL), rig->provider);
    assert_int_equal(count_lines(rig, "starts"), 1);
    assert_int_not_equal(getpgid(first_pid(rig, "starts")), getpgrp());
}

TEST(a_cached_schema_serves_until_the_plugin_changes)
{
    g_autoptr(PluginRig) rig = started("");
    reopen(rig);
    assert_int_equal(count_lines(rig, "starts"), 1);

    PackageSpec exact;
    g_autofree char *program = tf_locate(&rig->spec, &exact, NULL);
    g_autofree char *script = NULL;
    assert_true(g_file_get_contents(program, &script, NULL, NULL));
    assert_true(
        g_file_set_contents_full(program, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
    reopen(rig);
    assert_int_equal(count_lines(rig, "starts"), 2);
}

TEST(a_plugin_that_is_warmed_up_is_the_one_that_is_configured)
{
    g_autoptr(PluginRig) rig = started("");
    reopen(rig);
    packages_warm_up(rig->packages, NULL);
    assert_int_equal(count_lines(rig, "starts"), 2);
    assert_non_null(plugin_try_configure(rig, "{}", NULL));
    packages_warm_up(rig->packages, NULL);
    assert_int_equal(count_lines(rig, "starts"), 2);
}

TEST(a_package_is_at_hand_only_if_a_version_that_fits_is_installed)
{
    g_autoptr(PluginRig) rig = wrapped("");
    assert_true(packages_have(rig->packages, &rig->spec));
    rig->spec.version = intern("2.0.0");
    assert_false(packages_have(rig->packages, &rig->spec));
}

TEST(a_plugin_gets_no_passphrase_and_leaves_no_socket)
{
    g_setenv("PULUMI_CONFIG_PASSPHRASE", "open sesame", TRUE);
    g_setenv("GOGC", "150", TRUE);
    g_autoptr(PluginRig) rig =
        started("env >environment; mkdir sockets; export TMPDIR=$PWD/sockets");
    g_unsetenv("GOGC");
    g_autofree char *environment = scratch_read(rig->directory, "environment");
    assert_lacks(environment, "open sesame");
    assert_contains(environment, "GOGC=150\n");
    g_autofree char *sockets = g_build_filename(rig->directory, "sockets", NULL);
    assert_int_equal(g_rmdir(sockets), 0);
}

TEST(a_plugin_is_told_to_stay_within_half_the_memory)
{
    g_unsetenv("GOMEMLIMIT");
    g_autoptr(PluginRig) rig = started("echo $GOMEMLIMIT >limit");
    g_autofree char *limit = scratch_read(rig->directory, "limit");
    assert_in_range(g_ascii_strtoull(limit, NULL, 10), 1 << 27,
                    sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2);
}

TEST(a_plugin_that_cannot_start_is_quoted)
{
    const char *const cases[][2] = {
        {"echo 'no licence' >&2; exit 1", "exited as it started:\nno licence"},
        {"echo hello", "it printed \"hello\" in place of a handshake"},
        {"echo '1|4|unix|nowhere|netrpc'", "it speaks protocol 4"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(PluginRig) rig = wrapped(cases[i][0]);
        g_autoptr(GError) error = NULL;
        assert_null(plugin_try_configure(rig, "{}", &error));
        assert_contains(error->message, cases[i][1]);
        assert_ends(first_pid(rig, "starts"));
    }
}

typedef struct {
    PluginRig *rig;
    void (*interrupt)(PluginRig *rig);
} Interruption;

static gpointer interrupt_soon(gpointer data)
{
    Interruption *interruption = data;
    g_usleep(300 * G_TIME_SPAN_MILLISECOND);
    interruption->interrupt(interruption->rig);
    return NULL;
}

static GError *interrupted_sleep(PluginRig *rig, void (*interrupt)(PluginRig *rig))
{
    g_auto(Proposal) proposal = plugin_plan(rig, NULL, LONG_SLEEP);
    g_auto(Object) object = {0};
    GError *error = NULL;
    GThread *thread = g_thread_new(NULL, interrupt_soon, &(Interruption){rig, interrupt});
    assert_false(
        rig->provider->class->apply(rig->provider, &rig->call, NULL, &proposal, &object, &error));
    g_thread_join(thread);
    assert_true(g_error_matches(error, BELAY_ERROR, BELAY_ERROR_UNCERTAIN));
    return error;
}

static void crash(PluginRig *rig)
{
    kill(first_pid(rig, "starts"), SIGABRT);
}

TEST(a_crash_is_uncertain_and_the_plugin_starts_anew)
{
    g_autoptr(PluginRig) rig = started("");
    g_autoptr(GError) error = interrupted_sleep(rig, crash);
    assert_contains(error->message, "exited unexpectedly:\n");

    rig->provider = plugin_try_configure(rig, "{}", NULL);
    g_auto(Object) object = plugin_apply(rig, NULL, "{'create_duration': '1ms'}");
    assert_int_equal(count_lines(rig, "starts"), 2);
}

static void cancel(PluginRig *rig)
{
    g_cancellable_cancel(rig->call.cancellable);
}

TEST(cancelling_stops_the_provider_and_hears_its_answer)
{
    g_autoptr(PluginRig) rig = started("");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    rig->call.cancellable = cancellable;
    g_autoptr(GError) error = interrupted_sleep(rig, cancel);
    assert_contains(error->message, "context canceled");
}

TEST(cancelling_ends_the_wait_for_a_schema_and_is_not_held_against_the_plugin)
{
    g_autoptr(PluginRig) rig = wrapped("[ -e awake ] || sleep 600");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    packages_watch(rig->packages, (DownloadWatcher){.cancellable = cancellable});
    g_cancellable_cancel(cancellable);
    g_autoptr(GError) error = NULL;
    assert_null(packages_get(rig->packages, &rig->spec, &error));
    assert_contains(error->message, "cancelled");

    g_cancellable_reset(cancellable);
    scratch_write(rig->directory, "awake", "");
    assert_non_null(packages_get(rig->packages, &rig->spec, NULL));
}

TEST(a_deadline_ends_one_call_only)
{
    g_autoptr(PluginRig) rig = started("");
    g_auto(Proposal) proposal = plugin_plan(rig, NULL, LONG_SLEEP);
    Call call = rig->call;
    call.deadline = g_get_monotonic_time() + 50 * G_TIME_SPAN_MILLISECOND;
    g_auto(Object) object = {0};
    g_autoptr(GError) error = NULL;
    assert_false(
        rig->provider->class->apply(rig->provider, &call, NULL, &proposal, &object, &error));
    assert_true(g_error_matches(error, BELAY_ERROR, BELAY_ERROR_UNCERTAIN));
    assert_contains(error->message, "timed out");
    object = plugin_apply(rig, NULL, "{'create_duration': '1ms'}");
}

/* Returns how many of its answers were to its own questions. */
static gpointer plan_many(gpointer data)
{
    PluginRig *rig = data;
    guint matched = 0;
    for (guint i = 0; i < 10; i++) {
        g_autoptr(Value) inputs = value_new_map();
        g_autofree char *duration = g_strdup_printf("%us", g_random_int_range(1, 99999));
        value_map_take(inputs, "create_duration", value_new_string(duration));
        Provider *provider = plugin_try_configure(rig, "{}", NULL);
        g_auto(Proposal) proposal = {0};
        provider->class->plan(provider, &(Call){.type = rig->call.type},
                              &(PlanRequest){.inputs = inputs}, &proposal, NULL);
        matched += value_equal(proposal.after, inputs);
    }
    return GUINT_TO_POINTER(matched);
}

TEST(threads_share_a_plugin_that_outlives_the_one_that_started_it)
{
    g_autoptr(PluginRig) rig = wrapped("");
    GThread *threads[16];
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, plan_many, rig);
    for (guint i = 0; i < G_N_ELEMENTS(threads); i++)
        assert_int_equal(GPOINTER_TO_UINT(g_thread_join(threads[i])), 10);
    assert_int_equal(GPOINTER_TO_UINT(plan_many(rig)), 10);
    assert_int_equal(count_lines(rig, "starts"), 1);
}

TEST(nothing_outlives_a_killed_belay)
{
    g_autoptr(PluginRig) rig = wrapped("sleep 600 & echo $! >child");
    pid_t belay = fork();
    if (belay == 0) {
        plugin_try_configure(rig, "{}", NULL);
        raise(SIGKILL);
    }
    waitpid(belay, NULL, 0);
    assert_ends(first_pid(rig, "starts"));
    assert_ends(first_pid(rig, "child"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_process_that_gave_the_schema_is_configured_and_then_shared),
        cmocka_unit_test(a_cached_schema_serves_until_the_plugin_changes),
        cmocka_unit_test(a_plugin_that_is_warmed_up_is_the_one_that_is_configured),
        cmocka_unit_test(a_package_is_at_hand_only_if_a_version_that_fits_is_installed),
        cmocka_unit_test(a_plugin_gets_no_passphrase_and_leaves_no_socket),
        cmocka_unit_test(a_plugin_is_told_to_stay_within_half_the_memory),
        cmocka_unit_test(a_plugin_that_cannot_start_is_quoted),
        cmocka_unit_test(a_crash_is_uncertain_and_the_plugin_starts_anew),
        cmocka_unit_test(cancelling_stops_the_provider_and_hears_its_answer),
        cmocka_unit_test(cancelling_ends_the_wait_for_a_schema_and_is_not_held_against_the_plugin),
        cmocka_unit_test(a_deadline_ends_one_call_only),
        cmocka_unit_test(threads_share_a_plugin_that_outlives_the_one_that_started_it),
        cmocka_unit_test(nothing_outlives_a_killed_belay),
    };
    return cmocka_run_group_tests(tests, plugin_set_up, plugin_tear_down);
}
