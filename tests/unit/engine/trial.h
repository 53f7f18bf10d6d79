/* One stack of convergence_test.c, and an operator who decides on its plans at random. */
#pragma once

#include "tests/unit/engine/audit.h"

typedef struct {
    guint seed;
    GRand *random;
    Stage *stage;
    Sketch sketch, last_sketch;
    Audit *audit;
    GString *story; /* All that has happened, for a failure's message. */
} Trial;

/* A random number below `count`. */
guint trial_pick(Trial *trial, guint count);
/* Fails the test with the story so far, unless it holds. */
void trial_expect(const Trial *trial, gboolean holds, const char *what);

/* Makes the sketch the stage's program. */
void trial_write_program(Trial *trial);
/* Plans, tries that many decisions, and then does what it takes to unblock the plan. */
void trial_plan(Trial *trial, guint decisions);
