/* Lends a program the provider of a package, registering the default one if it is new. */
#pragma once

#include "verdict/evaluation.h"

/* As MonitorClass.find_provider. */
void provider_search_start(Monitor *monitor, const Invocation *invocation, ProviderFunc on_found,
                           gpointer data);
