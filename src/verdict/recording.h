/* What the state records of a verdict. */
#pragma once

#include "verdict/verdict.h"

/* The keys of Entry.context that say what its inputs came from. */
#define CONTEXT_CONFIG "config"
#define CONTEXT_VERSION "version"
#define CONTEXT_IN_CALLBACK "inCallback"

/* The entry that records its goal with its result. It has no key. */
Entry *verdict_entry(const Verdict *verdict, const Baseline *baseline);
