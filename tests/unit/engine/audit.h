/* Holds the cloud and the state to what any run must leave, however it ends. */
#pragma once

#include "tests/unit/engine/sketch.h"
#include "tests/unit/engine/stage.h"

/* The arrays are of interned ids. */
typedef struct {
    Stage *stage;
    Snapshot *state;   /* As of the last audit_look(). */
    GPtrArray *things; /* Those that the cloud had then. */
    GPtrArray *let_go; /* Retained, and no resource's any more. */
    GPtrArray *due;    /* What their option replaceWith names has been replaced. */
} Audit;

void audit_clear(Audit *audit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

/* Takes note of the state and the cloud. */
void audit_look(Audit *audit);
/* The id of a resource's object; NULL if the state has none. */
const char *audit_id_of(const Audit *audit, const char *name);
/* Whether an entry has outlived its object, as when a delete lost its answer. */
gboolean audit_has_ghost(const Audit *audit);

/* Each returns what should hold and does not, or NULL. */

/* Compares with the last look, once `plan` has run and its operations are settled. */
const char *audit_run(Audit *audit, const Sketch *sketch, const Plan *plan);
/* For a stack with no work left. */
const char *audit_rest(const Audit *audit, const Sketch *sketch);
