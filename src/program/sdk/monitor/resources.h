/* The monitor's methods for resources. Each takes an exchange, and sees that it is answered. */
#pragma once

#include "program/sdk/monitor/exchange.h"

void resource_register(Exchange *exchange);
void resource_register_outputs(Exchange *exchange);
void resource_read(Exchange *exchange);

/* For remote components, whose registrations end in the same ways. */

/* Registers it as an ordinary component, with no children and no outputs. */
void resource_submit_hollow(Exchange *exchange);
/* Answers one that failed, having reported its `error` if it has one. */
void resource_fail(Exchange *exchange);
