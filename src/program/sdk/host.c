#include "program/sdk/host.h"

#include "base/error.h"
#include "program/sdk/monitor.pb-c.h"
#include "rpc/channel.h"
#include "rpc/pulumi/properties.h"

#define METHOD(name) "/pulumirpc.LanguageRuntime/" name

struct HostRun {
    Execution *execution;
    char *address;         /* NULL until it has told its port. */
    gboolean has_answered; /* The handshake; the program may then take any time. Atomic. */
    guint silent_seconds;  /* Before that. */
    GError *error;         /* From the worker. */
    gboolean has_ended;
};

/* An old host refuses the handshake, which is answer enough. */
static void shake_hands(HostRun *run, Channel *channel)
{
    const Execution *execution = run->execution;
    Sdk__HostHandshake request = SDK__HOST_HANDSHAKE__INIT;
    request.engine = (char *)execution->address;
    request.root_directory = execution->launch->setting->project->directory;
    request.program_directory = execution->launch->directory;
    g_autoptr(Rpc) rpc = rpc_start(channel, METHOD("Handshake"), &request.base);
    g_atomic_int_set(&run->has_answered, rpc_wait(rpc, execution->ended, 0));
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
    if (channel)
        shake_hands(run, channel);
    auto_message Sdk__RunReply *reply =
        channel ? run_program(run->execution, channel, &run->error) : NULL;
    if (!reply)
        g_prefix_error(&run->error, "the language host failed: ");
    else if (*reply->error || reply->bail)
        fail(&run->error, "%s", *reply->error ? reply->error : "the program failed");
}

/* `fault` is NULL if the program has ended well. */
static void conclude(HostRun *run, const char *fault)
{
    Execution *execution = run->execution;
    run->has_ended = TRUE;
    if (fault && !execution->evidence.has_error)
        execution_report(execution, SEVERITY_ERROR, execution->complaint, fault);
    process_kill(execution->process);
}

static void on_work_done(gpointer data)
{
    HostRun *run = data;
    conclude(run, run->error ? run->error->message : NULL);
}

HostRun *host_run_new(Execution *execution)
{
    HostRun *run = g_new0(HostRun, 1);
    run->execution = execution;
    return run;
}

const char *host_run_hear(HostRun *run, const char *output)
{
    if (run->address || run->has_ended)
        return output;
    int length = (int)strcspn(output, "\n");
    run->address = g_strdup_printf("127.0.0.1:%.*s", length, output);
    execution_work(run->execution, work, on_work_done, run);
    return output + length + (output[length] == '\n');
}

void host_run_tick(HostRun *run)
{
    if (run->has_ended || g_atomic_int_get(&run->has_answered))
        return;
    run->silent_seconds += PROCESS_TICK_SECONDS;
    if (run->silent_seconds <= HOST_START_SECONDS)
        return;
    g_autofree char *fault =
        g_strdup_printf(HOST_PREFIX "%s did not answer within %d s of its start",
                        run->execution->launch->setting->project->runtime, HOST_START_SECONDS);
    conclude(run, fault);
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
