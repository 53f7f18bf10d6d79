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

/* Parts of it, for other formats. */
gboolean plan_text_lists(const Plan *plan, const PlanResource *resource);
/* For each root cause, an array of the PlanResources that it replaces, nearest first. */
GPtrArray *plan_text_groups(const Plan *plan);
/* A resource's diff, or the inputs of a create. */
void plan_text_properties(Styled *out, const PlanResource *resource, const DiffStyle *style,
                          guint indent);
