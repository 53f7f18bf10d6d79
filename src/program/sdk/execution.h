/* One execution of an SDK program: its process, and the services that it calls.
 *
 * Requests and output arrive on other threads, and are posted to the monitor's loop. All else here
 * happens on the engine's thread, and nothing does once the execution has ended. */
#pragma once

#include "program/program.h"
#include "program/sdk/launch/launch.h"
#include "program/sdk/launch/process.h"
#include "rpc/server.h"

/* A resource that the program has been told about. */
typedef struct Known {
    const struct Known *parent;
    Position position;
    Value *id, *outputs;
    gboolean failed;
    GPtrArray *transforms; /* Transform: its own, which its descendants get too. May be NULL. */
} Known;

/* What tells whether the program left anything out. */
typedef struct {
    gboolean has_outputs;                /* It has registered the stack's. */
    gboolean will_signal, has_signalled; /* That it has no more to register. */
    gboolean has_guests; /* A plugin has been told the address, and makes requests too. */
    gboolean left_out;   /* A request failed, or was skipped. */
    gboolean has_error;
} Evidence;

typedef struct {
    Launch *launch;
    Monitor *monitor;
    gboolean is_run;
    const char *address;   /* Of its services. Interned. */
    GCancellable *ended;   /* Cuts short the calls that workers make for it. */
    gulong cancel_handler; /* On the monitor's cancellable. */
    Loop *loop;
    Server *server;
    Process *process;

    GHashTable *exchanges; /* The Exchanges that are not yet answered; it owns them. */
    GHashTable *known;     /* From a URN to a Known. */
    GPtrArray *resource_transforms, *invoke_transforms; /* Those of the whole stack. */
    struct Callbacks *callbacks;
    const char *root_urn;

    Evidence evidence;

    guint quiet_seconds; /* Since its last request or answer, */
    guint idle_seconds;  /* and since it last used the processor as well. */
    gsize output_size;
    Position complaint;       /* The last of the user's lines that its error stream named. */
    struct HostRun *host_run; /* NULL unless its process is a language host. */
} Execution;

Execution *execution_start(Launch *launch, Monitor *monitor);
/* Ends it without a word to the monitor, and releases it. */
void execution_stop(Execution *execution);

/* The rest is for this folder and monitor/. */

/* Fills in the fields that RunRequest, ConstructRequest and PluginCallRequest share. */
#define DESCRIBE_STACK(message, execution)                                    \
    G_STMT_START                                                              \
    {                                                                         \
        const Launch *launch_ = (execution)->launch;                          \
        (message).organization = ORGANIZATION;                                \
        (message).project = (char *)launch_->setting->project->name;          \
        (message).stack = (char *)launch_->setting->stack;                    \
        (message).config = (Pu__Pair **)launch_->config->pairs->pdata;        \
        (message).n_config = launch_->config->pairs->len;                     \
        (message).secret_keys = (char **)launch_->config->secret_keys->pdata; \
        (message).n_secret_keys = launch_->config->secret_keys->len;          \
        (message).dry_run = !(execution)->is_run;                             \
        (message).parallel = SDK_PARALLEL;                                    \
        (message).monitor = (char *)(execution)->address;                     \
    }                                                                         \
    G_STMT_END

/* Runs `work` on a thread of its own, and then `done`, unless the execution has ended. What `data`
 * points to must live as long as the execution. */
void execution_work(Execution *execution, LoopJob work, LoopJob done, gpointer data);
/* An error makes the execution incomplete. */
void execution_report(Execution *execution, Severity severity, Position position,
                      const char *message);
/* NULL if it is the root, or unknown. */
Known *execution_find(const Execution *execution, const char *urn);
/* A URN from the program, interned; NULL for none, and for the stack's root. */
const char *execution_urn(const Execution *execution, const char *urn);
