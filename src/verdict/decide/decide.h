/* Answers the question that a verdict poses. */
#pragma once

#include "verdict/verdict.h"

/* Asks the providers. On a worker, it touches nothing of the engine's but this verdict. */
void verdict_decide(Verdict *verdict, Baseline *baseline, Command command);
