#include "provider/builtin/shell.h"

#include "base/child.h"
#include "base/error.h"
#include "base/secrets.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_LIMIT ((gsize)SHELL_OUTPUT_LIMIT_MIB << 20)
#define CHUNK_SIZE ((gsize)1 << 16)
#define TAIL_LINES 10
#define TAIL_LINE_LENGTH 500
#define TICK_MILLISECONDS 50
#define GRACE_MICROSECONDS (2 * G_TIME_SPAN_SECOND)

typedef struct {
    const Call *call;
    int fd; /* -1 after its end. */
    gboolean relayed;
    GString *line;  /* The last one, still unfinished. */
    GString *whole; /* Up to the limit; NULL if it is not wanted. */
    gsize size;
    GPtrArray *tail; /* The last lines; NULL if they are not wanted. */
} Stream;

static void end_line(Stream *stream)
{
    GString *line = stream->line;
    if (line->len > 0 && line->str[line->len - 1] == '\r')
        g_string_truncate(line, line->len - 1);
    g_autofree char *valid = g_utf8_make_valid(line->str, (gssize)line->len);
    g_autofree char *text = secrets_mask_output(valid);
    g_string_truncate(line, 0);
    if (stream->call->on_output)
        stream->call->on_output(text, stream->call->data);
    if (!stream->tail)
        return;
    if (stream->tail->len == TAIL_LINES)
        g_ptr_array_remove_index(stream->tail, 0);
    glong length = MIN(g_utf8_strlen(text, -1), TAIL_LINE_LENGTH);
    g_ptr_array_add(stream->tail, g_utf8_substring(text, 0, length));
}

static void relay(Stream *stream, const char *bytes, gsize length)
{
    for (gsize i = 0; i < length; i++) {
        if (bytes[i] != '\n')
            g_string_append_c(stream->line, bytes[i]);
        if (bytes[i] == '\n' || stream->line->len == CHUNK_SIZE)
            end_line(stream);
    }
}

static void read_chunk(Stream *stream)
{
    char chunk[CHUNK_SIZE];
    gssize length = TEMP_FAILURE_RETRY(read(stream->fd, chunk, sizeof chunk));
    if (length <= 0) {
        stream->fd = -1;
        return;
    }
    stream->size += length;
    if (stream->whole)
        g_string_append_len(stream->whole, chunk,
                            MIN(length, (gssize)(OUTPUT_LIMIT - stream->whole->len)));
    if (stream->relayed)
        relay(stream, chunk, length);
}

/* Reads what is in the pipe now. Its end may never come, if a background process holds it. */
static void drain(Stream *stream)
{
    int waiting = 0;
    ioctl(stream->fd, FIONREAD, &waiting);
    for (gsize end = stream->size + waiting; stream->fd >= 0 && stream->size < end;)
        read_chunk(stream);
    if (stream->line->len > 0)
        end_line(stream);
}

/* Returns FALSE if `deadline`, which may be 0, or cancellation came before the shell's exit. */
static gboolean follow(const Child *child, Stream streams[2], gint64 deadline,
                       GCancellable *cancellable)
{
    while (!child_has_exited(child)) {
        if (g_cancellable_is_cancelled(cancellable) ||
            (deadline && g_get_monotonic_time() >= deadline))
            return FALSE;
        struct pollfd watched[] = {
            {.fd = streams[0].fd, .events = POLLIN},
            {.fd = streams[1].fd, .events = POLLIN},
            {.fd = child->exit_fd, .events = POLLIN},
        };
        poll(watched, G_N_ELEMENTS(watched), TICK_MILLISECONDS);
        for (int i = 0; i < 2; i++)
            if (watched[i].revents)
                read_chunk(&streams[i]);
    }
    return TRUE;
}

static void stop(const Child *child, Stream streams[2])
{
    child_signal_group(child, SIGTERM);
    follow(child, streams, g_get_monotonic_time() + GRACE_MICROSECONDS, NULL);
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
    g_autoptr(GString) output_line = g_string_new(NULL);
    g_autoptr(GString) error_line = g_string_new(NULL);
    g_autoptr(GPtrArray) tail = g_ptr_array_new_with_free_func(g_free);
    Stream streams[] = {
        {call, child.output_fd, !request->hide_output, output_line, .whole = output},
        {call, child.error_fd, TRUE, error_line, .tail = tail},
    };

    gboolean stopped = !follow(&child, streams, call->deadline, call->cancellable);
    if (stopped)
        stop(&child, streams);
    drain(&streams[0]);
    drain(&streams[1]);
    int status = child_finish(&child);
    if (stopped || status != 0) {
        explain_failure(call, stopped, status, tail, error);
        return NULL;
    }

    *out_truncated = streams[0].size > output->len;
    if (output->len > 0 && output->str[output->len - 1] == '\n')
        g_string_truncate(output, output->len - 1);
    return g_utf8_make_valid(output->str, (gssize)output->len);
}
