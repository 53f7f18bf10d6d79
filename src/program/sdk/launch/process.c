#include "program/sdk/launch/process.h"

#include "base/line_pipe.h"

#include <gio/gio.h>
#include <stdio.h>
#include <unistd.h>

#define LONGEST_LINE ((gsize)1 << 16)
#define POLL_MILLISECONDS 100
/* Clock ticks in one of ours. An idle runtime's timers and collector use a few. */
#define IDLE_CPU_TICKS 2

/* Where these are in /proc/PID/stat, counted from the field after the name. */
enum {
    STAT_USER_TIME = 11,
    STAT_SYSTEM_TIME,
    STAT_FIELDS
};

struct Process {
    Child child;
    ProcessListener listener;
    LinePipe pipes[2];
    GCancellable *killed;
    GThread *thread;
};

/* Sends a signal, which may be 0, to all of a session, and returns the processor time that it has
 * used. A language host may put the program in another process group, but not another session. */
static guint64 visit_session(GPid session, int signal_number)
{
    guint64 used = 0;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name = NULL; processes && (name = g_dir_read_name(processes));) {
        GPid pid = (GPid)g_ascii_strtoll(name, NULL, 10);
        if (pid <= 0 || getsid(pid) != session)
            continue;
        g_autofree char *path = g_build_filename("/proc", name, "stat", NULL);
        g_autofree char *stat = NULL;
        const char *end = g_file_get_contents(path, &stat, NULL, NULL) ? strrchr(stat, ')') : NULL;
        g_auto(GStrv) fields = g_strsplit(end ? end + strlen(") ") : "", " ", STAT_FIELDS + 1);
        if (g_strv_length(fields) > STAT_FIELDS)
            used += g_ascii_strtoull(fields[STAT_USER_TIME], NULL, 10) +
                    g_ascii_strtoull(fields[STAT_SYSTEM_TIME], NULL, 10);
        kill(pid, signal_number);
    }
    return used;
}

static void deliver(const Process *process, const char *bytes, gsize length, gboolean is_error)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
    if (*g_strchomp(text))
        process->listener.on_output(text, is_error, process->listener.data);
}

static void on_output(const char *bytes, gsize length, gpointer process)
{
    deliver(process, bytes, length, FALSE);
}

static void on_errors(const char *bytes, gsize length, gpointer process)
{
    deliver(process, bytes, length, TRUE);
}

static void follow(Process *process, int killed_fd)
{
    gint64 due = 0;
    guint64 used_before = 0;
    while (!child_has_exited(&process->child) && !g_cancellable_is_cancelled(process->killed)) {
        line_pipes_follow(process->pipes, &process->child, killed_fd, POLL_MILLISECONDS);
        if (g_get_monotonic_time() < due)
            continue;
        due = g_get_monotonic_time() + PROCESS_TICK_SECONDS * G_TIME_SPAN_SECOND;
        guint64 used = visit_session(process->child.pid, 0);
        /* The sum falls when a process ends, which wraps, and so counts as work. */
        process->listener.on_tick(used - used_before > IDLE_CPU_TICKS, process->listener.data);
        used_before = used;
    }
}

static gpointer watch(gpointer data)
{
    Process *process = data;
    follow(process, g_cancellable_get_fd(process->killed));
    g_cancellable_release_fd(process->killed);

    child_signal_group(&process->child, SIGKILL);
    visit_session(process->child.pid, SIGKILL);
    line_pipe_finish(&process->pipes[0]);
    line_pipe_finish(&process->pipes[1]);
    process->listener.on_exit(child_finish(&process->child), process->listener.data);
    return NULL;
}

Process *process_new(const char *script, const char *directory, char **environment,
                     const ProcessListener *listener, GError **error)
{
    Child child;
    if (!child_start(&child, SHELL_COMMAND(script), directory, environment, error))
        return NULL;
    Process *process = g_new(Process, 1);
    *process = (Process){
        .child = child,
        .listener = *listener,
        .pipes = {line_pipe_make(child.output_fd, LONGEST_LINE, on_output, process),
                  line_pipe_make(child.error_fd, LONGEST_LINE, on_errors, process)},
        .killed = g_cancellable_new(),
    };
    process->thread = g_thread_new("program", watch, process);
    return process;
}

void process_kill(Process *process)
{
    g_cancellable_cancel(process->killed);
}

void process_free(Process *process)
{
    process_kill(process);
    g_thread_join(process->thread);
    g_object_unref(process->killed);
    g_free(process);
}
