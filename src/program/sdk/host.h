/* Asks a pulumi-language-* plugin to run the program. */
#pragma once

#include "program/sdk/execution.h"

typedef struct HostRun HostRun;

/* `output` is the first that the host printed, and starts with its port. Returns the rest of it.
 * Sets the execution's `host_run`. Once the program has ended, this ends the host. */
const char *host_run_start(Execution *execution, const char *output);
void host_run_free(HostRun *run);

/* Whether the host has said how the program ended. `run` may be NULL. */
gboolean host_run_has_ended(const HostRun *run);
