#include "provider/plugin/output.h"

#include "base/each.h"
#include "base/secrets.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <string.h>

#define CHUNK_SIZE (64 * 1024)
#define MAX_LINE (1024 * 1024)
#define LAST_WORDS_LINES 16
#define CANCEL_CHECK (50 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    int fd; /* -1 once it has ended. */
    GString *partial;
    void (*on_line)(PluginOutput *output, const char *line);
} Pipe;

struct PluginOutput {
    GMutex lock;
    GCond changed;
    Pipe standard_output;
    Pipe standard_error;
    char *first_line;
    GPtrArray *last_words;
    gboolean panicked;
    LineFunc on_line;
    gpointer data;
    GCancellable *stop;
    GThread *thread;
};

/* Go prints a panic's cause first, and then every stack. */
static void keep_last_words(PluginOutput *output, const char *line)
{
    GPtrArray *lines = output->last_words;
    if (!output->panicked &&
        (g_str_has_prefix(line, "panic: ") || g_str_has_prefix(line, "fatal error: "))) {
        output->panicked = TRUE;
        g_ptr_array_set_size(lines, 0);
    }
    if (lines->len == LAST_WORDS_LINES && !output->panicked)
        g_ptr_array_remove_index(lines, 0);
    if (lines->len < LAST_WORDS_LINES)
        g_ptr_array_add(lines, g_utf8_make_valid(line, -1));
}

static void on_output_line(PluginOutput *output, const char *line)
{
    if (output->first_line)
        output->on_line(line, output->data);
    else
        output->first_line = g_strdup(line);
}

static void on_error_line(PluginOutput *output, const char *line)
{
    if (output->on_line(line, output->data) && *line)
        keep_last_words(output, line);
}

static void split_lines(PluginOutput *output, Pipe *pipe)
{
    GString *text = pipe->partial;
    char *start = text->str;
    for (char *end; (end = memchr(start, '\n', text->str + text->len - start)); start = end + 1) {
        *end = '\0';
        pipe->on_line(output, start);
    }
    g_string_erase(text, 0, text->len > MAX_LINE ? -1 : start - text->str);
}

/* Reads one pipeful. With the lock. */
static void drain(PluginOutput *output, Pipe *pipe)
{
    char chunk[CHUNK_SIZE];
    if (pipe->fd < 0)
        return;
    ssize_t size = read(pipe->fd, chunk, sizeof chunk);
    if (size > 0) {
        g_string_append_len(pipe->partial, chunk, size);
    } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
        pipe->fd = -1;
        g_string_append(pipe->partial, pipe->partial->len ? "\n" : "");
    }
    split_lines(output, pipe);
}

static gpointer read_until_stopped(gpointer data)
{
    PluginOutput *output = data;
    int stop = g_cancellable_get_fd(output->stop);
    g_mutex_lock(&output->lock);
    while (!g_cancellable_is_cancelled(output->stop)) {
        struct pollfd watched[] = {
            {output->standard_output.fd, POLLIN, 0},
            {output->standard_error.fd, POLLIN, 0},
            {stop, POLLIN, 0},
        };
        g_mutex_unlock(&output->lock);
        poll(watched, G_N_ELEMENTS(watched), -1);
        g_mutex_lock(&output->lock);
        drain(output, &output->standard_output);
        drain(output, &output->standard_error);
        g_cond_broadcast(&output->changed);
    }
    g_mutex_unlock(&output->lock);
    g_cancellable_release_fd(output->stop);
    return NULL;
}

PluginOutput *plugin_output_new(int standard_output, int standard_error, LineFunc on_line,
                                gpointer data)
{
    g_unix_set_fd_nonblocking(standard_output, TRUE, NULL);
    g_unix_set_fd_nonblocking(standard_error, TRUE, NULL);
    PluginOutput *output = g_new0(PluginOutput, 1);
    g_mutex_init(&output->lock);
    g_cond_init(&output->changed);
    output->standard_output = (Pipe){standard_output, g_string_new(NULL), on_output_line};
    output->standard_error = (Pipe){standard_error, g_string_new(NULL), on_error_line};
    output->last_words = g_ptr_array_new_with_free_func(g_free);
    output->on_line = on_line;
    output->data = data;
    output->stop = g_cancellable_new();
    output->thread = g_thread_new("plugin output", read_until_stopped, output);
    return output;
}

void plugin_output_free(PluginOutput *output)
{
    g_cancellable_cancel(output->stop);
    g_thread_join(output->thread);
    g_object_unref(output->stop);
    g_ptr_array_unref(output->last_words);
    g_free(output->first_line);
    g_string_free(output->standard_output.partial, TRUE);
    g_string_free(output->standard_error.partial, TRUE);
    g_cond_clear(&output->changed);
    g_mutex_clear(&output->lock);
    g_free(output);
}

char *plugin_output_first_line(PluginOutput *output, GCancellable *cancellable, gint64 deadline)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    while (!output->first_line && output->standard_output.fd >= 0 &&
           !g_cancellable_is_cancelled(cancellable) && g_get_monotonic_time() < deadline)
        g_cond_wait_until(&output->changed, &output->lock, g_get_monotonic_time() + CANCEL_CHECK);
    return g_strdup(output->first_line);
}

gboolean plugin_output_wait_for_end(PluginOutput *output, gint64 deadline)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    while (output->standard_error.fd >= 0)
        if (!g_cond_wait_until(&output->changed, &output->lock, deadline))
            return FALSE;
    return TRUE;
}

char *plugin_output_last_words(PluginOutput *output)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const char, line, output->last_words)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", line);
    return secrets_mask_output(text->str);
}

void plugin_output_flush(PluginOutput *output)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&output->lock);
    drain(output, &output->standard_output);
    drain(output, &output->standard_error);
    g_cond_broadcast(&output->changed);
}
