/* Components and methods whose code is in a provider plugin. The plugin gets the monitor's
 * address, and registers resources there as the program does. */
#pragma once

#include "program/sdk/monitor/exchange.h"

/* `goal` is what the exchange's registration asks for. */
void remote_construct(Exchange *exchange, const Goal *goal);
void remote_call(Exchange *exchange);
