/* Runs a job's plan without the TUI. */
#pragma once

#include "cli/job/job.h"

/* Reports each step, and leaves the job's `progress` and `finished`. With --step, asks before each.
 * A signal or a closed standard output stops the run between steps; a second Ctrl-C cancels them.
 */
gboolean job_run(Job *job, GError **error);
