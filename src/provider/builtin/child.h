/* A shell script in a session of its own, whose process group cannot outlive belay. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;       /* Also its process group. */
    int output_fd;  /* Its standard output, */
    int error_fd;   /* and standard error. */
    int exit_fd;    /* Readable once it has exited; -1 on a kernel that cannot tell. */
    GPid guard_pid; /* Kills the group when `lifeline_fd` closes. */
    int lifeline_fd;
} Child;

/* Runs `/bin/sh -c script` with no terminal, and standard input from /dev/null. */
gboolean child_start(Child *child, const char *script, const char *directory, char **environment,
                     GError **error);

gboolean child_has_exited(const Child *child);
void child_signal_group(const Child *child, int signal_number);

/* Waits for the shell, releases everything, and returns its wait status. Whatever the script left
 * in the background lives on. */
int child_finish(Child *child);
