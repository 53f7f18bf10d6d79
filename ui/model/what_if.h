/* The plan as it would be with the selected resource's order switched, fetched in the background.
 */
#pragma once

#include "plan/driver.h"
#include "ui/model/amendment.h"

typedef struct {
    Plan *base;
    const PlanResource *subject; /* Of `base`; NULL when there is nothing to compare. */
    gint64 due;                  /* When to ask; 0 once asked. */
    guint request;
    Amendment *amendment;

    /* The answer is one of these. */
    Plan *alternative;
    char *refusal;
} WhatIf;

void what_if_clear(WhatIf *what_if);
/* The question is asked once the subject has stayed the same for a moment. */
void what_if_follow(WhatIf *what_if, const Plan *plan, const PlanResource *subject, gint64 now);
void what_if_tick(WhatIf *what_if, Driver *driver, gint64 now);
/* Whether the event was its answer. */
gboolean what_if_receive(WhatIf *what_if, Driver *driver, const Event *event);
