#include "program/sdk/host.h"

#include "base/error.h"
#include "program/sdk/monitor.pb-c.h"
#include "rpc/channel.h"
#include "rpc/pulumi/properties.h"

#define METHOD(name) "/pulumirpc.LanguageRuntime/" name
#define START_SECONDS 60

struct HostRun {
    Execution *execution;
    gint64 deadline; /* For its port and its handshake. The program may then take any time. */
    char *address;   /* NULL until it has told its port. */
    GError *error;
    gboolean has_ended;
};

static gboolean fail_as_silent(HostRun *run)
{
    return fail(&run->error, HOST_PREFIX "%s did not answer within %d s of its start",
                run->execution->launch->setting->project->runtime, START_SECONDS);
}

/* An old host refuses the handshake, which is answer enough. */
static gboolean shake_hands(HostRun *run, Channel *channel)
{
    const Execution *execution = run->execution;
    Sdk__HostHandshake request = SDK__HOST_HANDSHAKE__INIT;
    request.engine = (char *)execution->address;
    request.root_directory = execution->launch->setting->project->directory;
    request.program_directory = execution->launch->directory;
    g_autoptr(Rpc) rpc = rpc_start(channel, METHOD("Handshake"), &request.base);
    return rpc_wait(rpc, execution->ended, run->deadline) || fail_as_silent(run);
}

static Sdk__RunReply *run_program(const Execution *execution, Channel *channel, GError **error)
{
    const Launch *launch = execution->launch;
    g_autoptr(Value) given = node_to_value(launch->options);
    auto_message Pu__Struct *options = properties_encode(given, 0);
    Sdk__ProgramInfo info = SDK__PROGRAM_INFO__INIT;
    info.root_directory = launch->setting->project->directory;
    info.program_directory = launch->directory;
    info.entry_point = launch->entry;
    info.options = options;

    Sdk__RunRequest request = SDK__RUN_REQUEST__INIT;
    DESCRIBE_STACK(request, execution);
    request.directory = launch->directory;
    request.entry_point = launch->entry;
    request.info = &info;
    return channel_call(channel, METHOD("Run"), &request.base, &sdk__run_reply__descriptor,
                        execution->ended, error);
}

static void work(gpointer data)
{
    HostRun *run = data;
    g_autoptr(Channel) channel = channel_new(run->address, &run->error);
    if (channel && !shake_hands(run, channel))
        return;
    auto_message Sdk__RunReply *reply =
        channel ? run_program(run->execution, channel, &run->error) : NULL;
    if (!reply)
        g_prefix_error(&run->error, "the language host failed: ");
    else if (*reply->error || reply->bail)
        fail(&run->error, "%s", *reply->error ? reply->error : "the program failed");
}

static void conclude(gpointer data)
{
    HostRun *run = data;
    Execution *execution = run->execution;
    run->has_ended = TRUE;
    if (run->error && !execution->evidence.has_error)
        execution_report(execution, SEVERITY_ERROR, execution->complaint, run->error->message);
    process_kill(execution->process);
}

HostRun *host_run_new(Execution *execution)
{
    HostRun *run = g_new0(HostRun, 1);
    run->execution = execution;
    run->deadline = g_get_monotonic_time() + START_SECONDS * G_TIME_SPAN_SECOND;
    return run;
}

const char *host_run_hear(HostRun *run, const char *output)
{
    if (run->address || run->has_ended)
        return output;
    int length = (int)strcspn(output, "\n");
    run->address = g_strdup_printf("127.0.0.1:%.*s", length, output);
    execution_work(run->execution, work, conclude, run);
    return output + length + (output[length] == '\n');
}

void host_run_tick(HostRun *run)
{
    if (run->address || run->has_ended || g_get_monotonic_time() < run->deadline)
        return;
    fail_as_silent(run);
    conclude(run);
}

void host_run_free(HostRun *run)
{
    g_clear_error(&run->error);
    g_free(run->address);
    g_free(run);
}

gboolean host_run_has_ended(const HostRun *run)
{
    return run->has_ended;
}
