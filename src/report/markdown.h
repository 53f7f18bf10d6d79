/* A plan as a comment for a pull request: counts, hazards, root causes, and folded diffs. */
#pragma once

#include "plan/plan.h"

/* GitHub refuses a comment beyond 65,536 characters, so each list stops in time, and counts the
 * rest. */
#define MARKDOWN_MAX_BYTES 60000

/* No text from the plan can act as Markdown, HTML, a link or a mention. */
char *plan_markdown(const Plan *plan);
