/* The last few assessments of one baseline, so that a decision which changes no verdict, or returns
 * to an earlier plan, evaluates nothing again. */
#pragma once

#include "verdict/assess/assessment.h"

typedef struct Attempts Attempts;

/* `on_progress` may be NULL. It sees the verdicts of the first assessment as they come. */
Attempts *attempts_new(Baseline *baseline, Command command, AssessmentProgress on_progress,
                       gpointer data);
void attempts_free(Attempts *attempts);

/* `taken_down` is from a URN to that of the resource whose early delete takes it down.
 * The result lasts until a few more have been asked for. */
const Assessment *attempts_assess(Attempts *attempts, const Choices *choices,
                                  GHashTable *taken_down);
/* Makes the last result last until the next call of this, and returns it; or NULL if none. */
const Assessment *attempts_keep_last(Attempts *attempts);
/* Frees all but that result, and retires its verdicts. No more may be asked for. */
void attempts_retire(Attempts *attempts);
