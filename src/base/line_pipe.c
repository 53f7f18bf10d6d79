#include "base/line_pipe.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CHUNK_SIZE ((gsize)1 << 16)

LinePipe line_pipe_make(int fd, gsize longest, LinesFunc on_lines, gpointer data)
{
    return (LinePipe){fd, longest, on_lines, data, g_string_new(NULL)};
}

void line_pipe_clear(LinePipe *pipe)
{
    g_string_free(g_steal_pointer(&pipe->unfinished), TRUE);
}

static void pass_on(LinePipe *pipe, gsize length)
{
    if (length > 0)
        pipe->on_lines(pipe->unfinished->str, length, pipe->data);
    g_string_erase(pipe->unfinished, 0, (gssize)length);
}

gsize line_pipe_read(LinePipe *pipe)
{
    char chunk[CHUNK_SIZE];
    gssize length = pipe->fd < 0 ? 0 : TEMP_FAILURE_RETRY(read(pipe->fd, chunk, sizeof chunk));
    if (length < 0 && errno == EAGAIN)
        return 0;
    if (length <= 0) {
        pipe->fd = -1;
        pass_on(pipe, pipe->unfinished->len);
        return 0;
    }

    const GString *text = g_string_append_len(pipe->unfinished, chunk, length);
    const char *newline = memrchr(text->str + text->len - length, '\n', length);
    if (newline)
        pass_on(pipe, newline + 1 - text->str);
    else if (text->len >= pipe->longest)
        pass_on(pipe, text->len);
    return length;
}

void line_pipe_finish(LinePipe *pipe)
{
    int waiting = 0;
    ioctl(pipe->fd, FIONREAD, &waiting);
    while (waiting > 0 && pipe->fd >= 0)
        waiting -= (int)line_pipe_read(pipe);
    pass_on(pipe, pipe->unfinished->len);
    line_pipe_clear(pipe);
}

void line_pipes_follow(LinePipe pipes[2], const Child *child, int wake_fd, int milliseconds)
{
    struct pollfd watched[] = {
        {.fd = pipes[0].fd, .events = POLLIN},
        {.fd = pipes[1].fd, .events = POLLIN},
        {.fd = child->exit_fd, .events = POLLIN},
        {.fd = wake_fd, .events = POLLIN},
    };
    poll(watched, G_N_ELEMENTS(watched), milliseconds);
    for (int i = 0; i < 2; i++)
        if (watched[i].revents)
            line_pipe_read(&pipes[i]);
}

GStrv lines_split(const char *bytes, gsize length)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length - (bytes[length - 1] == '\n'));
    return *text ? g_strsplit(text, "\n", -1) : g_strdupv((char *[]){"", NULL});
}
