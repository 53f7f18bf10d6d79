/* Every verdict on a stack, and all that providers must say about how they bear on each other.
 * From here to a plan is pure computation, whatever orders the operator chooses. */
#pragma once

#include "catalog/key_slots.h"
#include "verdict/evaluate/evaluation.h"

/* `claimer` is to have a unique key that `holder` has, or that it too is to have. */
typedef struct {
    const Verdict *claimer, *holder; /* The same verdict for a replace that keeps its key. */
    const UniqueKey *key;
    gboolean released; /* The holder's delete or update gives it up. */
    gboolean rivals;   /* Neither has it yet. */
} Collision;

typedef struct {
    Evaluation *evaluation;
    GPtrArray *verdicts; /* In the program's order, then by URN; each has its index. */
    GArray *collisions;
    GPtrArray *unknowns; /* Verdicts whose unknown outputs may hide resources; or NULL. */
    Diagnostics *diagnostics;
} Assessment;

/* Sees verdicts as they come, a few times a second. Each has its index among them. */
typedef void (*AssessmentProgress)(const GPtrArray *verdicts, gpointer data);

/* Turns the loop until all is known. `on_progress` may be NULL. */
Assessment *assessment_new(Baseline *baseline, const EvaluationOptions *options,
                           AssessmentProgress on_progress, gpointer data);
void assessment_free(Assessment *assessment);

/* The parts of the work, in their order. Each leaves the loop idle. */
void assessment_find_collisions(Assessment *assessment);
void assessment_find_uses(Assessment *assessment);
void assessment_find_holding(Assessment *assessment);
void assessment_find_renames(Assessment *assessment);
