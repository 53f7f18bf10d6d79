/* Finds the plan that `belay review` is to show. */
#pragma once

#include "cli/job/job.h"

/* Gives the job its driver, and the plan too if it is one of belay's. */
gboolean job_open_review(Job *job, GError **error);
