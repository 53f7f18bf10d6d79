/* Reads a pipe, and passes on what comes in whole lines. */
#pragma once

#include "base/child.h"

/* Gets one or more lines. The last lacks its newline only if it is overlong, or nothing follows. */
typedef void (*LinesFunc)(const char *bytes, gsize length, gpointer data);

typedef struct {
    int fd;        /* Borrowed; -1 after its end. */
    gsize longest; /* A line is passed on unfinished once it has this many bytes. */
    LinesFunc on_lines;
    gpointer data;
    GString *unfinished;
} LinePipe;

LinePipe line_pipe_make(int fd, gsize longest, LinesFunc on_lines, gpointer data);
void line_pipe_clear(LinePipe *pipe);

/* Reads once, and returns how many bytes came. */
gsize line_pipe_read(LinePipe *pipe);
/* Passes on all that is there now, and clears it. The pipe's end may never come, if a background
 * process holds it. */
void line_pipe_finish(LinePipe *pipe);

/* Reads from those of a child's two pipes that are ready, having waited for that, for its exit, for
 * `wake_fd`, which may be -1, or for the time to pass. */
void line_pipes_follow(LinePipe pipes[2], const Child *child, int wake_fd, int milliseconds);

/* The lines among the bytes that a LinesFunc gets, as valid UTF-8. */
GStrv lines_split(const char *bytes, gsize length);
