/* What a plan says beside its resources and steps. */
#pragma once

#include "engine/session.h"
#include "verdict/assess/assessment.h"

/* Adds the diagnostics, the providers' places, the changes to the stack's outputs, the time that
 * each step took before, and a hazard if Pulumi seems to have deployed what this would create. */
void annotate_plan(Plan *plan, const Assessment *assessment, const SessionOptions *session);
