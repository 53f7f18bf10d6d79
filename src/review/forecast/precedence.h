/* Answers many questions of which node comes before which, each without a search of the whole
 * graph. */
#pragma once

#include "steps/dag.h"

typedef struct Precedence Precedence;

/* `dag` has no cycle, and must not change from now on. */
Precedence *precedence_new(const Dag *dag);
void precedence_free(Precedence *precedence);

/* Whether there is a way from `earlier` to `later`, which differ. */
gboolean precedence_holds(Precedence *precedence, guint earlier, guint later);
