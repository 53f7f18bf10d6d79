/* A job's review in the TUI. */
#pragma once

#include "cli/plan/job.h"

/* As job_start(). If the workspace is slow to open, the TUI shows a first frame meanwhile, and
 * steps aside again for an error, a notice or a question. */
gboolean job_start_on_screen(Job *job, GError **error);
/* Leaves the job's plan NULL if the operator quit before there was one. */
gboolean job_review_on_screen(Job *job, GError **error);
