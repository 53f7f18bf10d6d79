/* The engine, on a thread of its own: plans and runs one stack. */
#pragma once

#include "plan/driver.h"
#include "program/program.h"
#include "state/store.h"

/* Everything here is borrowed, and must outlive the session, which alone uses the store. */
typedef struct {
    Command command;
    const char *project, *stack;
    const char *project_directory;
    Store *store;
    Vault *vault;
    Packages *packages;
    /* Called on the engine's thread, for COMMAND_UP. NULL, with errors, if it is bad. */
    Program *(*load_program)(gpointer data, Diagnostics *diagnostics);
    gpointer data;

    gboolean refresh;
    gboolean will_run;      /* Its plan is to be run, once that is approved. */
    gboolean partial_plans; /* Send partial plans while the first is computed. */
    gboolean lock_early;    /* Hold the lock from before the plan, not only for the run. */
    gboolean ends_process;  /* So it need not free its plans, which is a tenth of their time. */
    gboolean continue_on_error;
    gboolean no_shadow_preview; /* Every delete that an unknown could explain is undetermined. */
    gboolean target_dependents; /* --target and --exclude take in whatever depends on them. */
    guint parallel;             /* Steps at once; 0 for the default. */
    double timeout;   /* Seconds for a provider call with no customTimeouts; 0 for the default. */
    const char *seed; /* Makes the first automatic names of a stack its own; may be NULL. */
} SessionOptions;

Driver *session_new(const SessionOptions *options);
