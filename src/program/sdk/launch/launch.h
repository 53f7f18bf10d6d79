/* How a project's program is started, worked out once for all of its executions. */
#pragma once

#include "program/sdk/launch/config.h"
#include "provider/install/installer.h"

#define HOST_PREFIX "pulumi-language-"
/* How many requests a program may have open. The engine holds some back until others have come,
 * so this must not be a limit in practice. */
#define SDK_PARALLEL 4096

typedef struct {
    Setting *setting;
    Installer *installer; /* Borrowed. */
    SdkConfig *config;
    const Node *options; /* The runtime's; may be NULL. */
    char *directory;     /* Where it runs. */
    char *entry;         /* A file there, or ".". */
    char *scratch;       /* A private directory for launchers and builds. */
    char *script;        /* For /bin/sh. */
    char **environment;
    gboolean hosted; /* The script starts a language host, which starts the program. */
} Launch;

/* Takes `setting`. */
Launch *launch_new(Setting *setting, Diagnostics *diagnostics);
Launch *launch_ref(Launch *launch);
void launch_unref(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_unref)

/* The environment of one execution, whose services are at `address`. */
char **launch_environment(const Launch *launch, const char *address, gboolean is_run);

/* For runtimes.c. */

/* Sets `script` and `hosted`, and adds to `environment`. */
gboolean runtime_prepare(Launch *launch, GError **error);
void launch_set(Launch *launch, const char *variable, const char *value);
