/* Traces the changes of an existing resource to their causes, and adds those to its verdict. */
#pragma once

#include "verdict/verdict.h"

/* Of its properties; for a replace, of those that force it. */
void blame_changes(Verdict *verdict, const Baseline *baseline);
/* The same for a provider resource. */
void blame_settings(Verdict *provider);
/* Blames a change or an upgrade of its provider for `path`, which may be NULL.
 * NULL if the provider is as it was. */
Cause *blame_provider(Verdict *verdict, const char *path);
