#include "provider/builtin/shell.h"

#include "base/error.h"
#include "base/line_pipe.h"
#include "base/secrets.h"

#include <sys/wait.h>

#define OUTPUT_LIMIT ((gsize)SHELL_OUTPUT_LIMIT_MIB << 20)
#define LONGEST_LINE ((gsize)1 << 16)
#define TAIL_LINES 10
#define TAIL_LINE_LENGTH 500
#define TICK_MILLISECONDS 50
#define GRACE_MICROSECONDS (2 * G_TIME_SPAN_SECOND)

/* What a command has printed. */
typedef struct {
    const Call *call;
    gboolean hides_output;
    GString *output; /* Up to the limit. */
    gboolean is_truncated;
    GPtrArray *tail; /* The last lines of its errors. */
} Transcript;

/* `tail` may be NULL. */
static void relay(const Call *call, const char *bytes, gsize length, GPtrArray *tail)
{
    g_auto(GStrv) lines = lines_split(bytes, length);
    for (char **line = lines; *line; line++) {
        if (g_str_has_suffix(*line, "\r"))
            (*line)[strlen(*line) - 1] = '\0';
        g_autofree char *text = secrets_mask_output(*line);
        if (call->on_output)
            call->on_output(text, call->data);
        if (!tail)
            continue;
        if (tail->len == TAIL_LINES)
            g_ptr_array_remove_index(tail, 0);
        g_ptr_array_add(tail,
                        g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), TAIL_LINE_LENGTH)));
    }
}

static void on_output(const char *bytes, gsize length, gpointer data)
{
    Transcript *transcript = data;
    gsize room = OUTPUT_LIMIT - transcript->output->len;
    g_string_append_len(transcript->output, bytes, (gssize)MIN(length, room));
    transcript->is_truncated |= length > room;
    if (!transcript->hides_output)
        relay(transcript->call, bytes, length, NULL);
}

static void on_errors(const char *bytes, gsize length, gpointer data)
{
    const Transcript *transcript = data;
    relay(transcript->call, bytes, length, transcript->tail);
}

/* Returns FALSE if `deadline`, which may be 0, or cancellation came before the shell's exit. */
static gboolean follow(const Child *child, LinePipe pipes[2], gint64 deadline,
                       GCancellable *cancellable)
{
    while (!child_has_exited(child)) {
        if (g_cancellable_is_cancelled(cancellable) ||
            (deadline && g_get_monotonic_time() >= deadline))
            return FALSE;
        line_pipes_follow(pipes, child, -1, TICK_MILLISECONDS);
    }
    return TRUE;
}

static void stop(const Child *child, LinePipe pipes[2])
{
    child_signal_group(child, SIGTERM);
    follow(child, pipes, g_get_monotonic_time() + GRACE_MICROSECONDS, NULL);
    child_signal_group(child, SIGKILL);
}

static void explain_failure(const Call *call, gboolean stopped, int status, const GPtrArray *tail,
                            GError **error)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (stopped && g_cancellable_is_cancelled(call->cancellable))
        g_string_append(message, "the command was cancelled");
    else if (stopped)
        g_string_append(message, "the command timed out");
    else if (WIFSIGNALED(status))
        g_string_printf(message, "the command was killed by signal %d (%s)", WTERMSIG(status),
                        g_strsignal(WTERMSIG(status)));
    else
        g_string_printf(message, "the command exited with status %d", WEXITSTATUS(status));
    for (guint i = 0; i < tail->len; i++)
        g_string_append_printf(message, "%s\n%s", i ? "" : ":", (const char *)tail->pdata[i]);
    fail_with(error, stopped ? BELAY_ERROR_UNCERTAIN : BELAY_ERROR_FAILED, "%s", message->str);
}

char *shell_run(const Call *call, const ShellRequest *request, gboolean *out_truncated,
                GError **error)
{
    Child child;
    if (!child_start(&child, SHELL_COMMAND(request->script), request->directory,
                     request->environment, error))
        return NULL;
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GPtrArray) tail = g_ptr_array_new_with_free_func(g_free);
    Transcript transcript = {call, request->hide_output, output, FALSE, tail};
    LinePipe pipes[] = {line_pipe_make(child.output_fd, LONGEST_LINE, on_output, &transcript),
                        line_pipe_make(child.error_fd, LONGEST_LINE, on_errors, &transcript)};

    gboolean stopped = !follow(&child, pipes, call->deadline, call->cancellable);
    if (stopped)
        stop(&child, pipes);
    line_pipe_finish(&pipes[0]);
    line_pipe_finish(&pipes[1]);
    int status = child_finish(&child);
    if (stopped || status != 0) {
        explain_failure(call, stopped, status, tail, error);
        return NULL;
    }

    *out_truncated = transcript.is_truncated;
    if (output->len > 0 && output->str[output->len - 1] == '\n')
        g_string_truncate(output, output->len - 1);
    return g_utf8_make_valid(output->str, (gssize)output->len);
}
