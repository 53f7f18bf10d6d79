/* A whole plan as plain text, whose length grows no faster than the plan. */
#pragma once

#include "report/diff.h"

typedef struct {
    DiffStyle diff;
    gboolean show_sames;
    /* Gets the text a piece at a time, so that all of it is never held at once. */
    void (*write)(const Styled *piece, gpointer data);
    gpointer data;
} PlanText;

/* Replaces under their root causes, other changes, outputs, steps, hazards, and the summary. */
void plan_text_write(const Plan *plan, const PlanText *text);
/* One resource in full: its chains of causes, its diff, its steps and its hazards. */
void plan_text_why(const Plan *plan, const PlanResource *resource, const PlanText *text);
