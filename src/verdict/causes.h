/* Why a verdict is what it is. */
#pragma once

#include "verdict/verdict.h"

/* Adds a cause with a detail, in which secrets are masked. */
Cause *verdict_add_cause(Verdict *verdict, CauseKind kind, const char *path, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);

/* Settles the causes of a decided verdict. Those of what it needs must be settled. */
void verdict_explain(Verdict *verdict, Command command);
