/* The command line. */
#pragma once

#include "report/progress.h"

typedef enum {
    STATUS_DONE = 0,
    STATUS_ERROR = 1,
    STATUS_USAGE = 2,
    STATUS_DECIDE = 3,
} ExitStatus;

typedef struct {
    Driver *driver; /* No request has been sent yet. */
    Command command;
    const char *project, *stack;
    const char *project_directory;
    const Decisions *decisions; /* From the flags. */
    const Plan *approved;       /* From --plan: the run may do nothing beyond it. Or NULL. */
    gboolean preview;           /* Decisions may be tried, and nothing may run. */
    gboolean stepwise;          /* From --step: every run starts paused. */
    const char *theme;          /* From --theme or the stack's `belay:theme`; or NULL. */
    gboolean mouse;
} ReviewOptions;

/* How a review ended. The command line prints it once the screen is gone. */
typedef struct {
    Plan *plan;         /* The last whole plan, or NULL. */
    Event *finished;    /* The end of the last run of `plan`, or NULL if it never ran. */
    Progress *progress; /* Of that run, or NULL. */
} ReviewResult;

typedef struct Display Display;

/* The TUI. It is handed in, so that nothing in src/ depends on ui/. */
typedef struct {
    /* Takes the terminal and draws a first frame, while there is no driver yet. NULL if it cannot,
     * and review() will say why. Until then, Ctrl-C restores the terminal and ends the process. */
    Display *(*open)(const ReviewOptions *options);
    void (*close)(Display *display);
    /* Takes `opened`, which may be NULL. Returns only when no step is running. */
    gboolean (*review)(Display *opened, const ReviewOptions *options, ReviewResult *out_result,
                       GError **error);
} TuiClass;

ExitStatus cli_main(int argc, char **argv, const TuiClass *tui);
