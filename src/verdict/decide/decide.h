/* Answers the question that a verdict poses. */
#pragma once

#include "verdict/verdict.h"

/* Whether deciding it may mean a wait for a plugin. The others take less time than handing them to
 * another thread would, and a stack reference reads the store, which is the engine's alone. */
gboolean verdict_needs_worker(const Verdict *verdict);

/* Asks the providers. On a worker, it touches nothing of the engine's but this verdict. */
void verdict_decide(Verdict *verdict, Baseline *baseline, Command command);
