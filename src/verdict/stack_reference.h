/* pulumi:pulumi:StackReference: the outputs of another stack of the project. */
#pragma once

#include "verdict/verdict.h"

/* In place of verdict_decide(), and on the engine's thread, since it reads the store. */
void stack_reference_decide(Verdict *verdict, Baseline *baseline);
