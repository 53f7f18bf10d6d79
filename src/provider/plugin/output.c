#include "provider/plugin/output.h"

#include "base/each.h"
#include "base/line_pipe.h"
#include "base/secrets.h"

#include <glib-unix.h>
#include <poll.h>
#include <string.h>

#define MAX_LINE ((gsize)1 << 20)
#define LAST_WORDS_LINES 16
#define CANCEL_CHECK (50 * G_TIME_SPAN_MILLISECOND)

struct PluginOutput {
    GMutex lock;
    GCond changed;
    LinePipe standard_output, standard_error;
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
        g_ptr_array_add(lines, g_strdup(line));
}

/* The start of an overlong line is dropped. */
static GStrv lines_of(const char *bytes, gsize length)
{
    return length >= MAX_LINE && bytes[length - 1] != '\n' ? g_new0(char *, 1)
                                                           : lines_split(bytes, length);
}

static void on_output(const char *bytes, gsize length, gpointer data)
{
    PluginOutput *output = data;
    g_auto(GStrv) lines = lines_of(bytes, length);
    for (char **line = lines; *line; line++) {
        if (output->first_line)
            output->on_line(*line, output->data);
        else
            output->first_line = g_strdup(*line);
    }
}

static void on_errors(const char *bytes, gsize length, gpointer data)
{
    PluginOutput *output = data;
    g_auto(GStrv) lines = lines_of(bytes, length);
    for (char **line = lines; *line; line++)
        if (output->on_line(*line, output->data) && **line)
            keep_last_words(output, *line);
}

/* With the lock. */
static void read_both(PluginOutput *output)
{
    line_pipe_read(&output->standard_output);
    line_pipe_read(&output->standard_error);
    g_cond_broadcast(&output->changed);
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
        read_both(output);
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
    output->standard_output = line_pipe_make(standard_output, MAX_LINE, on_output, output);
    output->standard_error = line_pipe_make(standard_error, MAX_LINE, on_errors, output);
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
    line_pipe_clear(&output->standard_output);
    line_pipe_clear(&output->standard_error);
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
    read_both(output);
}
