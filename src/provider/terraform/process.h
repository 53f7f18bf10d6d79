/* A plugin's process, which never outlives belay, and which the terminal's signals do not reach. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;
    int output;   /* Its standard output, */
    int errors;   /* and its standard error. Both are for the caller to read, not to close. */
    GPid guard;   /* Leads the process group, and kills it all when `lifeline` closes. */
    int lifeline; /* Closed by the kernel, however belay ends. */
} TfProcess;

/* `name` is the provider's own, such as "aws". */
TfProcess *tf_process_new(const char *program, const char *name, const char *directory,
                          GError **error);
/* Kills the plugin, and all that it has started. */
void tf_process_free(TfProcess *process);
