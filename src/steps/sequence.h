/* Turns a finished graph into a plan's steps, in waves, and its junctions. */
#pragma once

#include "steps/dag.h"

/* What a node stands for. One whose op is ACTION_SAME is no step, and only passes order along. */
typedef struct {
    const PlanResource *resource; /* NULL for one that stands for a decision. */
    Action op;
    gboolean last, no_call;
} NodeStep;

/* `dag` must have no cycle, and no early node may wait for a `last` one. */
void sequence_graph(Plan *plan, const Dag *dag, const NodeStep *nodes);
