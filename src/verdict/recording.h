/* What the state records of a verdict. */
#pragma once

#include "verdict/verdict.h"

/* The keys of Entry.context. */
#define CONTEXT_CONFIG "config"
#define CONTEXT_VERSION "version"
#define CONTEXT_IN_CALLBACK "inCallback"
/* A later create returned its id, so it may be that object. */
#define CONTEXT_SAME_ID_AS "sameIdAs"

/* The entry that records its goal with its result. It has no key. */
Entry *verdict_entry(const Verdict *verdict, const Baseline *baseline);
