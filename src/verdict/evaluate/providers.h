/* Which provider serves a goal or a call: the explicit one, an inherited one, or the default one,
 * which is registered if it is new. */
#pragma once

#include "verdict/evaluate/evaluation.h"

typedef struct {
    const char *type, *parent, *provider, *version;
    Position position;
} ProviderWish;

/* Each returns NULL, with an error in the diagnostics, if there is none. */
const Verdict *providers_choose(Evaluation *evaluation, const ProviderWish *wish);
const Verdict *providers_choose_for_call(Evaluation *evaluation, const Invocation *invocation);

/* As MonitorClass.find_provider. */
void providers_lend(Monitor *monitor, const Invocation *invocation, ProviderFunc on_found,
                    gpointer data);
