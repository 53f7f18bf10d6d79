/* A program, and the monitor that it tells what it wants.
 *
 * The engine evaluates a program once or more to plan, and again to run. Everything here happens
 * on the engine's thread. The monitor never answers before the asking call has returned, and an
 * evaluation that is stopped leaves requests unanswered. */
#pragma once

#include "base/loop.h"
#include "provider/packages.h"
#include "resource/goal.h"

typedef struct Monitor Monitor;
typedef struct Program Program;

typedef struct {
    /* FALSE if it failed or was skipped; the engine has said why. Do not register what needs it. */
    gboolean ok;
    const char *urn;      /* NULL for an invoke. */
    const Value *id;      /* A string or unknown; NULL for a component or an invoke. */
    const Value *outputs; /* A map, or unknown as a whole. */
    gboolean pending;     /* In a plan: it is yet to be created or changed. */
} Answer;

typedef void (*AnswerFunc)(const Answer *answer, gpointer data);

typedef struct {
    const char *token;
    const Value *arguments;                  /* With any unknown, the result is unknown. */
    const char *parent, *provider, *version; /* As in Goal. */
    GPtrArray *dependencies; /* URNs. In a plan, the result is unknown while one is to change. */
    Position position;
} Invocation;

/* `provider` is NULL after a failure, which the engine has reported, and also with `ok` while its
 * configuration is unknown. It outlives the evaluation. */
typedef void (*ProviderFunc)(gboolean ok, Provider *provider, gpointer data);

typedef struct {
    /* Takes `goal`. Whatever it names by URN must have been answered already. */
    void (*register_resource)(Monitor *monitor, Goal *goal, AnswerFunc on_answer, gpointer data);
    void (*invoke)(Monitor *monitor, const Invocation *invocation, AnswerFunc on_answer,
                   gpointer data);
    /* The outputs of a component, or of the stack when `urn` is NULL. */
    void (*register_outputs)(Monitor *monitor, const char *urn, const Value *outputs);
    /* Called once, when all is answered and no more will come. `complete` is FALSE if anything
     * was left out, so that nothing may be deleted for being absent. */
    void (*finish)(Monitor *monitor, gboolean complete);
    /* The program has long only waited for answers. The engine stops it if none can come. */
    void (*stalled)(Monitor *monitor);
    /* The provider that would serve `invocation`, for a component that lives in a plugin. It may
     * answer at once. */
    void (*find_provider)(Monitor *monitor, const Invocation *invocation, ProviderFunc on_found,
                          gpointer data);
} MonitorClass;

struct Monitor {
    const MonitorClass *class;
    Diagnostics *diagnostics; /* The program adds its own mistakes and logs here. */
    Loop *loop;      /* A program in another process holds this, and posts its requests to it. */
    gboolean is_run; /* FALSE in a plan. */
    GCancellable *cancellable; /* A program in another process finishes, incomplete, on this. */
};

typedef struct {
    /* Begins an evaluation, and ends any earlier one. */
    void (*start)(Program *program, Monitor *monitor);
    /* Ends the evaluation, finished or not. No answer comes after this. */
    void (*stop)(Program *program);
    /* The project's source and version for a package. */
    PackageSpec (*package_spec)(Program *program, const char *package);
    /* The configuration of a package's default provider, as a map. */
    Value *(*provider_config)(Program *program, const char *package, GError **error);
    /* A digest of the program and config files as loaded, and of the files that it has read. */
    char *(*fingerprint)(Program *program);
    /* Whether any of those files has changed on disk since. */
    gboolean (*is_stale)(Program *program);
    void (*free)(Program *program);
} ProgramClass;

struct Program {
    const ProgramClass *class;
    /* An SDK program. It is slow to start, may act on what it is told, and may register some
     * resources only once an unknown value is known. */
    gboolean is_code;
};
