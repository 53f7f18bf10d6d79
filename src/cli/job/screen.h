/* A job's review in the TUI. */
#pragma once

#include "cli/job/job.h"

/* Work that leaves the terminal alone, and is safe on any thread. */
typedef gpointer (*QuietWork)(const Arguments *arguments, GError **error);
/* Returns what `work` does. If that is slow, the TUI shows a first frame meanwhile, which stays
 * until the review, job_step_aside() or the end of the job. */
gpointer job_behind_frame(Job *job, QuietWork work, GError **error);
/* Gives the terminal back, for a notice or a question. */
void job_step_aside(Job *job);

/* As job_start(), with the workspace opened behind a frame. */
gboolean job_start_on_screen(Job *job, GError **error);
/* Leaves the job's plan NULL if the operator quit before there was one. */
gboolean job_review_on_screen(Job *job, GError **error);
