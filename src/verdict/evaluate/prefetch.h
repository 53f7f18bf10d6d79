/* Refreshes resources before the program reaches them, so that a chain of dependencies does not
 * wait for one read after another. */
#pragma once

#include "verdict/evaluate/evaluation.h"

/* Begins on every stored resource of a provider resource that has just been configured. It
 * gives up if the program fails. */
void prefetch_start(const Evaluation *evaluation, const Verdict *provider);
