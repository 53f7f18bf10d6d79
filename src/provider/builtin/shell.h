/* Runs a script for a provider call: relays its output, and stops it when the call must end. */
#pragma once

#include "provider/provider.h"

#define SHELL_OUTPUT_LIMIT_MIB 4

typedef struct {
    const char *script;
    const char *directory;
    char **environment;
    gboolean hide_output; /* Relay only standard error. */
} ShellRequest;

/* Returns its standard output as UTF-8, less one final newline, or NULL if it did not succeed.
 * Output past the limit is dropped, and `out_truncated` says so. */
char *shell_run(const Call *call, const ShellRequest *request, gboolean *out_truncated,
                GError **error);
