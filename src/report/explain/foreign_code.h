/* The parts of explain_decisions() that only other tools' plans need. */
#pragma once

#include "plan/plan.h"
#include "report/styled.h"

/* The options to give one resource. */
typedef struct {
    const PlanResource *resource;
    Strategy strategy;
    gboolean alias;
    GPtrArray *ignored; /* Interned paths. */
} Edit;

/* The lifecycle and moved blocks for an array of Edit. */
void foreign_add_blocks(Styled *out, const GPtrArray *edits);
/* The tool's command line for --target, --exclude and --replace, and what else they reach. */
void foreign_add_command(Styled *out, const Plan *plan);
