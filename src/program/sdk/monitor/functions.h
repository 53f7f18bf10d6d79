/* The monitor's Invoke: a provider's function, or the look-up of a resource by its URN. */
#pragma once

#include "program/sdk/monitor/exchange.h"

void function_invoke(Exchange *exchange);
