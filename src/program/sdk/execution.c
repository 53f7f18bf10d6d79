#include "program/sdk/execution.h"

#include "base/intern.h"
#include "base/secrets.h"
#include "program/sdk/host.h"
#include "program/sdk/monitor/exchange.h"
#include "program/sdk/monitor/service.h"
#include "program/sdk/monitor/transforms.h"
#include "program/sdk/position.h"
#include "resource/urn.h"
#include "rpc/pulumi/engine_service.h"

#include <sys/wait.h>

/* A program may sleep or wait for the network, so this is well beyond a pause in its own work. */
#define STALL_SECONDS 15
/* How long one that has reported an error gets to exit by itself. */
#define LINGER_SECONDS 3
#define MAX_OUTPUT_MIB 1

/* Something that happened on another thread. */
typedef struct News {
    Execution *execution;
    void (*receive)(Execution *execution, struct News *news);
    RpcRequest *request; /* Failed if `receive` leaves it. */
    char *text;
    const char *urn;
    int number; /* A severity, a truth or a wait status, as `receive` takes it. */
} News;

static void known_free(gpointer data)
{
    Known *known = data;
    value_unref(known->id);
    value_unref(known->outputs);
    g_clear_pointer(&known->transforms, g_ptr_array_unref);
    g_free(known);
}

static void execution_clear(gpointer data)
{
    Execution *execution = data;
    g_hash_table_unref(execution->exchanges);
    g_hash_table_unref(execution->known);
    g_ptr_array_unref(execution->resource_transforms);
    g_ptr_array_unref(execution->invoke_transforms);
    callbacks_free(execution->callbacks);
    g_clear_pointer(&execution->host_run, host_run_free);
    g_object_unref(execution->ended);
    launch_unref(execution->launch);
}

static void execution_unref(Execution *execution)
{
    g_atomic_rc_box_release_full(execution, execution_clear);
}

static gboolean has_ended(const Execution *execution)
{
    return g_cancellable_is_cancelled(execution->ended);
}

static void end(Execution *execution)
{
    if (has_ended(execution))
        return;
    g_cancellable_disconnect(execution->monitor->cancellable, execution->cancel_handler);
    g_clear_pointer(&execution->process, process_free);
    g_cancellable_cancel(execution->ended);
    g_clear_pointer(&execution->server, server_free);
    loop_release(execution->loop);
}

static void finish(Execution *execution, gboolean complete)
{
    end(execution);
    execution->monitor->class->finish(execution->monitor, complete);
}

static void deliver(gpointer data)
{
    g_autofree News *news = data;
    if (!has_ended(news->execution))
        news->receive(news->execution, news);
    g_clear_pointer(&news->request, request_decline);
    g_free(news->text);
    execution_unref(news->execution);
}

static void post(Execution *execution, News news)
{
    news.execution = g_atomic_rc_box_acquire(execution);
    loop_post(execution->loop, deliver, g_memdup2(&news, sizeof news));
}

void execution_report(Execution *execution, Severity severity, Position position,
                      const char *message)
{
    execution->evidence.has_error |= severity == SEVERITY_ERROR;
    diagnostics_add(execution->monitor->diagnostics, severity, position, "%s", message);
}

static void receive_request(Execution *execution, News *news)
{
    execution->quiet_seconds = execution->idle_seconds = 0;
    service_handle(execution, g_steal_pointer(&news->request));
}

static void receive_log(Execution *execution, News *news)
{
    const Known *known = execution_find(execution, news->urn);
    Position position = known ? known->position : NO_POSITION;
    g_autofree char *text = position_extract(execution->launch, news->text, &position);
    g_autofree char *message =
        known ? g_strdup_printf("%s: %s", urn_name(news->urn), text) : g_strdup(text);
    execution->quiet_seconds = 0;
    execution_report(execution, news->number, position, message);
}

static void receive_output(Execution *execution, News *news)
{
    gboolean is_error_stream = news->number;
    const char *text = news->text;
    if (execution->host_run && !is_error_stream)
        text = host_run_hear(execution->host_run, text);

    gsize limit = (gsize)MAX_OUTPUT_MIB << 20;
    if (!*text || execution->output_size > limit)
        return;
    execution->output_size += strlen(text);
    if (is_error_stream)
        g_free(position_extract(execution->launch, text, &execution->complaint));
    g_autofree char *shown =
        execution->output_size <= limit
            ? secrets_mask_output(text)
            : g_strdup_printf("the program has printed over %d MiB; the rest is left out",
                              MAX_OUTPUT_MIB);
    execution_report(execution, SEVERITY_INFO, NO_POSITION, shown);
}

static void receive_tick(Execution *execution, News *news)
{
    gboolean is_busy = news->number;
    gboolean waits = g_hash_table_size(execution->exchanges) > 0;
    execution->quiet_seconds += PROCESS_TICK_SECONDS;
    execution->idle_seconds = is_busy ? 0 : execution->idle_seconds + PROCESS_TICK_SECONDS;
    if (execution->host_run)
        host_run_tick(execution->host_run);
    if (waits && execution->idle_seconds >= STALL_SECONDS)
        execution->monitor->class->stalled(execution->monitor);
    else if (!waits && execution->evidence.has_error && execution->quiet_seconds > LINGER_SECONDS)
        process_kill(execution->process);
}

/* Why an exit with this wait status is not the program's proper end; NULL if it is. */
static char *explain_exit(const Execution *execution, int status)
{
    const char *subject = execution->host_run ? "language host" : "program";
    if (WIFSIGNALED(status))
        return g_strdup_printf("the %s was killed by signal %d (%s)", subject, WTERMSIG(status),
                               g_strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        return g_strdup_printf("the %s exited with status %d", subject, WEXITSTATUS(status));
    if (execution->host_run && !host_run_has_ended(execution->host_run))
        return g_strdup("the language host exited before it had said how the program ended");
    if (!execution->evidence.has_outputs || g_hash_table_size(execution->exchanges) > 0 ||
        (execution->evidence.will_signal && !execution->evidence.has_signalled))
        return g_strdup(
            "the program exited before it had registered all its resources and outputs");
    return NULL;
}

static void receive_exit(Execution *execution, News *news)
{
    /* belay kills a host that has done its job. */
    int status = execution->host_run && host_run_has_ended(execution->host_run) ? 0 : news->number;
    g_autofree char *fault = explain_exit(execution, status);
    gboolean had_failed = execution->evidence.has_error || execution->evidence.left_out;
    if (fault && !had_failed)
        execution_report(execution, SEVERITY_ERROR, execution->complaint, fault);
    finish(execution, !fault && !had_failed);
}

static void receive_failure(Execution *execution, News *news)
{
    if (news->text)
        execution_report(execution, SEVERITY_ERROR, NO_POSITION, news->text);
    finish(execution, FALSE);
}

static void on_log(const LogEntry *entry, gpointer execution)
{
    if (!entry->ephemeral)
        post(execution, (News){.receive = receive_log,
                               .text = g_strdup(entry->message),
                               .urn = entry->urn,
                               .number = entry->severity});
}

static void on_request(RpcRequest *request, gpointer execution)
{
    if (g_str_has_prefix(request_method(request), MONITOR_SERVICE))
        post(execution, (News){.receive = receive_request, .request = request});
    else
        engine_service_handle(request, &(EngineService){on_log, execution});
}

static void on_output(const char *text, gboolean is_error_stream, gpointer execution)
{
    post(execution,
         (News){.receive = receive_output, .text = g_strdup(text), .number = is_error_stream});
}

static void on_tick(gboolean is_busy, gpointer execution)
{
    post(execution, (News){.receive = receive_tick, .number = is_busy});
}

static void on_process_exit(int status, gpointer execution)
{
    post(execution, (News){.receive = receive_exit, .number = status});
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer execution)
{
    post(execution, (News){.receive = receive_failure});
}

static gboolean start_process(Execution *execution, GError **error)
{
    const Launch *launch = execution->launch;
    execution->server =
        server_new(launch->hosted ? REACH_LOOPBACK : REACH_UNIX, on_request, execution, error);
    if (!execution->server)
        return FALSE;
    execution->address = intern(server_address(execution->server));
    g_auto(GStrv) environment = launch_environment(launch, execution->address, execution->is_run);
    ProcessListener listener = {on_output, on_tick, on_process_exit, execution};
    execution->process =
        process_new(launch->script, launch->directory, environment, &listener, error);
    return execution->process != NULL;
}

Execution *execution_start(Launch *launch, Monitor *monitor)
{
    Execution *execution = g_atomic_rc_box_new(Execution);
    *execution = (Execution){
        .launch = launch_ref(launch),
        .monitor = monitor,
        .is_run = monitor->is_run,
        .ended = g_cancellable_new(),
        .loop = monitor->loop,
        .exchanges = g_hash_table_new_full(NULL, NULL, exchange_free, NULL),
        .known = g_hash_table_new_full(NULL, NULL, NULL, known_free),
        .resource_transforms = g_ptr_array_new_with_free_func(g_free),
        .invoke_transforms = g_ptr_array_new_with_free_func(g_free),
        .callbacks = callbacks_new(),
    };
    execution->host_run = launch->hosted ? host_run_new(execution) : NULL;
    loop_hold(execution->loop);
    if (monitor->cancellable)
        execution->cancel_handler =
            g_cancellable_connect(monitor->cancellable, G_CALLBACK(on_cancelled), execution, NULL);

    g_autoptr(GError) error = NULL;
    if (!start_process(execution, &error))
        post(execution, (News){.receive = receive_failure, .text = g_strdup(error->message)});
    return execution;
}

void execution_stop(Execution *execution)
{
    end(execution);
    execution_unref(execution);
}

typedef struct {
    Execution *execution;
    LoopJob work, done;
    gpointer data;
} Chore;

static void run_chore(gpointer data)
{
    const Chore *chore = data;
    chore->work(chore->data);
}

static void end_chore(gpointer data)
{
    g_autofree Chore *chore = data;
    if (!has_ended(chore->execution))
        chore->done(chore->data);
    execution_unref(chore->execution);
}

/* Not on the pool: the work waits for the program, which may first need something of the pool. */
void execution_work(Execution *execution, LoopJob work, LoopJob done, gpointer data)
{
    Chore chore = {g_atomic_rc_box_acquire(execution), work, done, data};
    loop_work_now(execution->loop, run_chore, end_chore, g_memdup2(&chore, sizeof chore));
}

const char *execution_urn(const Execution *execution, const char *urn)
{
    return urn && *urn && intern(urn) != execution->root_urn ? intern(urn) : NULL;
}

Known *execution_find(const Execution *execution, const char *urn)
{
    return g_hash_table_lookup(execution->known, execution_urn(execution, urn));
}
