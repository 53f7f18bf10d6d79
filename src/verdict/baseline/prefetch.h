/* Refreshes resources before the program reaches them, so that a chain of dependencies does not
 * wait for one read after another. */
#pragma once

#include "verdict/verdict.h"

/* Begins on every stored resource of a provider resource that has just been configured. */
void prefetch_start(Baseline *baseline, const Verdict *provider);
