/* Why a verdict is what it is. */
#pragma once

#include "verdict/verdict.h"

/* Settles the causes of a decided verdict. Those of what it needs must be settled. */
void verdict_explain(Verdict *verdict, const Baseline *baseline, Command command);
