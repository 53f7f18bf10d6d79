/* A language host that hangs as it starts. The test supplies the ticks of a minute. */
#include "program/sdk/host.h"
#include "rpc/listener.h"
#include "tests/support/check.h"

#include <glib/gstdio.h>

typedef struct {
    Monitor monitor;
    Scratch *scratch;
    Execution *execution;
    gboolean finished;
} Rig;

static void finish(Monitor *monitor, gboolean complete)
{
    assert_false(complete);
    ((Rig *)monitor)->finished = TRUE;
}

static void install_host(const Scratch *scratch)
{
    scratch_write(scratch, HOST_PREFIX "mute", "#!/bin/sh\nexec sleep 600\n");
    g_autofree char *host = g_build_filename(scratch, HOST_PREFIX "mute", NULL);
    g_chmod(host, 0700);
    g_autofree char *path = g_strconcat(scratch, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
}

static void start(Rig *rig)
{
    static const MonitorClass class = {.finish = finish};
    Diagnostics *diagnostics = diagnostics_new();
    *rig = (Rig){{&class, diagnostics, .loop = loop_new()}, .scratch = scratch_new()};
    install_host(rig->scratch);
    scratch_write(rig->scratch, "Pulumi.yaml", "name: test\nruntime: mute\n");
    g_autoptr(Project) project = project_find(rig->scratch, diagnostics);
    g_autoptr(Launch) launch =
        launch_new(setting_new(project, "dev", NULL, diagnostics), diagnostics);
    assert_non_null(launch);
    rig->execution = execution_start(launch, &rig->monitor);
}

static void assert_given_up_on(Rig *rig)
{
    HostRun *run = rig->execution->host_run;
    for (guint seconds = 0; seconds < HOST_START_SECONDS; seconds += PROCESS_TICK_SECONDS)
        host_run_tick(run);
    assert_false(host_run_has_ended(run));
    host_run_tick(run);
    loop_drain(rig->monitor.loop);
    assert_true(rig->finished);
    g_autofree char *text = diagnostics_format(rig->monitor.diagnostics);
    assert_int_equal(rig->monitor.diagnostics->len, 1);
    assert_contains(text, "pulumi-language-mute did not answer within 60 s");
}

static void rig_clear(Rig *rig)
{
    execution_stop(rig->execution);
    loop_free(rig->monitor.loop);
    g_ptr_array_unref(rig->monitor.diagnostics);
    scratch_free(rig->scratch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

TEST(a_host_that_tells_no_port_is_stopped)
{
    g_auto(Rig) rig = {0};
    start(&rig);
    assert_given_up_on(&rig);
}

static void hand_over(GSocket *socket, gpointer queue)
{
    g_async_queue_push(queue, socket);
}

TEST(a_host_that_does_not_answer_the_handshake_is_stopped)
{
    g_autoptr(GAsyncQueue) connections = g_async_queue_new();
    g_autoptr(Listener) listener = listener_new(REACH_LOOPBACK, hand_over, connections, NULL);
    g_auto(Rig) rig = {0};
    start(&rig);
    host_run_hear(rig.execution->host_run, strrchr(listener_address(listener), ':') + 1);
    G_GNUC_UNUSED g_autoptr(GSocket) connection = g_async_queue_pop(connections);
    assert_given_up_on(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_that_tells_no_port_is_stopped),
        cmocka_unit_test(a_host_that_does_not_answer_the_handshake_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
