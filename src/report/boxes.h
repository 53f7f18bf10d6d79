/* The neighbourhood of one resource, drawn as boxes and arrows. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

typedef struct {
    guint width, height; /* As many neighbours as fit are drawn, and the rest are counted. */
    /* The glyph and role for a resource, such as its status in a run. NULL shows its action. */
    const char *(*mark)(const PlanResource *resource, Role *out_role, gpointer data);
    gpointer data;
} BoxStyle;

/* Highlights the way to the root cause of `centre`, and what its change reaches. */
void boxes_render(Styled *out, const Plan *plan, const PlanResource *centre, const BoxStyle *style);
