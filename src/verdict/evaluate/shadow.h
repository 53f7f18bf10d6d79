/* Tells a resource that has left the program from one that the program could not yet register,
 * because the callback that makes it waits for an unknown value.
 *
 * The shadow preview evaluates the program once more, answering with stored values. What registers
 * only then is undetermined: it may stay, but under the real values it may as well change or go. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* The Verdicts whose results are partly unknown, if that can hide resources; otherwise NULL. */
GPtrArray *shadow_unknowns(const Evaluation *evaluation);

/* From each unclaimed Stored that may yet register to the Verdicts among `unknowns` that it most
 * likely waits for. Turns the loop. */
GHashTable *shadow_find_hidden(Evaluation *evaluation, const GPtrArray *unknowns);
