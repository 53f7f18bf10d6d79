/* Answers the question that a verdict poses. */
#pragma once

#include "verdict/verdict.h"

/* Asks the providers. It blocks, and touches nothing of the engine's but this verdict. */
void verdict_decide(Verdict *verdict, Baseline *baseline, Command command);

/* In its place for a pulumi:pulumi:StackReference. It reads the store, so it is for the engine's
 * thread. */
void verdict_decide_stack_reference(Verdict *verdict, Baseline *baseline);
