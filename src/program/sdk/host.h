/* Asks a pulumi-language-* plugin to run the program. */
#pragma once

#include "program/sdk/execution.h"

/* For a host to tell its port, and to answer the handshake. */
#define HOST_START_SECONDS 60

typedef struct HostRun HostRun;

/* For an execution whose process is a host that has just been started. Once the program has
 * ended, or the host has failed, this reports what went wrong and ends the process. */
HostRun *host_run_new(Execution *execution);
void host_run_free(HostRun *run);

/* Takes the host's port from the start of its standard output, and then asks it to run the
 * program. Returns what is left of `output`. */
const char *host_run_hear(HostRun *run, const char *output);
/* For each tick of its process. Gives up on a host that is slower to start than it may be. */
void host_run_tick(HostRun *run);

/* Whether it is known how the program ended. */
gboolean host_run_has_ended(const HostRun *run);
