/* A plugin's process, which never outlives belay, and which the terminal's signals do not reach. */
#pragma once

#include <glib.h>

typedef struct {
    GPid pid;
    int output;   /* Its standard output, */
    int errors;   /* and its standard error. Both are for the caller to read, not to close. */
    GPid guard;   /* Leads the process group, and kills it all when `lifeline` closes. */
    int lifeline; /* Closed by the kernel, however belay ends. */
} PluginProcess;

/* belay's own, without its passphrases. */
GStrv plugin_environment(void);

PluginProcess *plugin_process_new(char **arguments, char **environment, const char *directory,
                                  GError **error);
/* Kills the plugin, and all that it has started. */
void plugin_process_free(PluginProcess *process);
