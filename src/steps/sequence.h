/* Turns a finished graph into a plan's steps, in waves. */
#pragma once

#include "steps/dag.h"

/* What a node stands for. One whose op is ACTION_SAME is no step, and only passes order along. */
typedef struct {
    const PlanResource *resource;
    Action op;
    gboolean last, no_call;
} NodeStep;

void sequence_graph(Plan *plan, const Dag *dag, const NodeStep *nodes);
