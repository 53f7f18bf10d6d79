/* Plans from one baseline, for as many sets of decisions as the operator tries. */
#pragma once

#include "engine/session.h"
#include "verdict/assess/assessment.h"

typedef struct Planner Planner;

typedef struct {
    const SessionOptions *session;
    Loop *loop;
    GCancellable *cancellable;
    /* Takes a partial plan, while the first is computed. May be NULL. */
    void (*on_partial)(Plan *plan, gpointer data);
    gpointer data;
} PlannerOptions;

Setup planner_setup(const PlannerOptions *options);

/* Reads the state and the program. A bad program is no failure here: its plans have the errors. */
Planner *planner_new(const PlannerOptions *options, GError **error);
void planner_free(Planner *planner);
/* In its place as the process ends: stops the program, and leaves the memory to the system. */
void planner_abandon(Planner *planner);

/* Turns the loop until the plan is whole. `vetted` is as for choices_check(). */
Plan *planner_plan(Planner *planner, const Decisions *decisions, const Decisions *vetted,
                   GError **error);

/* Keeps what the last plan came from, until the next call, so that it can be run. NULL if the
 * program was bad. */
const Assessment *planner_keep_last(Planner *planner);

/* What has changed since it read the state and the program, or NULL. */
char *planner_staleness(const Planner *planner);
/* Whether to plan afresh would be better than to go on from what it has read. */
gboolean planner_is_spent(const Planner *planner);
/* The kept plan is about to run, and no other will be made: frees what only planning needs. */
void planner_spend(Planner *planner);
