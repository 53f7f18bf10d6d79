/* A process in a session of its own, which the terminal's signals do not reach, and which cannot
 * outlive belay. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;       /* Also its process group. */
    int output_fd;  /* Its standard output, */
    int error_fd;   /* and standard error. */
    int exit_fd;    /* Readable once it has exited; -1 on a kernel that cannot tell. */
    GPid guard_pid; /* Kills the session when `lifeline_fd` closes. */
    int lifeline_fd;
} Child;

#define SHELL_COMMAND(script) ((char *[]){"/bin/sh", "-c", (char *)(script), NULL})

/* Its standard input is /dev/null. The program is sought on PATH, and `directory` may be NULL. */
gboolean child_start(Child *child, char *const *arguments, const char *directory,
                     char **environment, GError **error);

gboolean child_has_exited(const Child *child);
void child_signal_group(const Child *child, int signal_number);

/* Waits for it, releases everything, and returns its wait status. Whatever it left
 * in the background lives on. */
int child_finish(Child *child);
