/* A journal loses its checkpoint if Pulumi writes after `pulumi cancel`, or if a runner writes
 * after its lock was broken. It can then not be replayed, but what it created must not be
 * forgotten. */
#pragma once

#include "state/shared/checkpoint.h"

/* Opens an operation in `state` for each object that `strays` created, or began to, and of which
 * `state` knows nothing. One that was finished keeps its id, which an operation that is open
 * already also gains. Their default providers come along. Returns how many operations it opened or
 * changed. New keys are negative, to shift no other. */
guint salvage_creates(Checkpoint *state, const Checkpoint *strays);
