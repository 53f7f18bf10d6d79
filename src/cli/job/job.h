/* One use of the engine by a command: its settings, its workspace, and what has come of it. */
#pragma once

#include "cli/job/reporter.h"
#include "cli/workspace.h"
#include "provider/packages.h"

typedef struct {
    const Arguments *arguments;
    Command command;
    gboolean runs;   /* Otherwise it only plans. */
    gboolean screen; /* The TUI reviews it. */
    guint parallel;  /* From --parallel, or 0. */
    Reporter reporter;

    Display *display; /* Shows a first frame until the review takes it; or NULL. */
    Workspace *workspace;
    Packages *packages;
    Driver *driver;
    Plan *approved;   /* From --plan, for as long as plans are compared with it; or NULL. */
    const char *seed; /* As in SessionOptions. Interned. */

    Plan *plan;         /* The current one, or NULL. */
    Progress *progress; /* Of its run, or NULL. */
    Event *finished;    /* The end of that run, or NULL. */
} Job;

/* With --json, one that `runs` prints JSON lines, and any other one document. */
Job job_make(const Arguments *arguments, Command command, gboolean runs);
void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* Does `work`, and reports how it ended. */
gboolean job_conclude(Job *job, gboolean (*work)(Job *job, GError **error), GError **error);

/* Opens the workspace and starts the engine. */
gboolean job_start(Job *job, GError **error);
/* For a job that has its workspace already. */
gboolean job_start_engine(Job *job, GError **error);
/* Whether starting the engine will ask for the passphrase on the terminal. */
gboolean job_asks_passphrase(const Job *job);
/* From --plan, or else from the flags. */
const Decisions *job_decisions(const Job *job);

/* Sends a request that is answered with a plan, and waits for it. The plan may hold errors. */
gboolean job_request_plan(Job *job, const Request *request, GError **error);
/* Plans with the job's decisions. Fails on a plan with errors, which it reports. */
gboolean job_plan(Job *job, GError **error);
/* Reports the errors of the current plan, if it has any, and then fails. */
gboolean job_check_errors(Job *job, GError **error);
/* BELAY_ERROR_DECIDE if a hazard blocks the current plan. */
gboolean job_check_hazards(const Job *job, GError **error);
/* The error that the end of the run amounts to, if any. */
gboolean job_check_outcome(const Job *job, GError **error);

/* Whether standard input and standard output are both terminals. */
gboolean job_has_terminal(void);
/* Whether there is a terminal, and no flag asks for text or JSON. */
gboolean job_wants_screen(const Arguments *arguments);
