/* Transforms: functions of the program's that rewrite a request before the engine sees it. */
#pragma once

#include "program/sdk/monitor/exchange.h"

typedef struct {
    const char *target, *token; /* Interned. */
} Transform;

/* The connections to the servers that hold them. */
typedef struct Callbacks Callbacks;
Callbacks *callbacks_new(void);
void callbacks_free(Callbacks *callbacks);

/* A new array of Transform; NULL for none. */
GPtrArray *transforms_new(Sdk__Callback *const *callbacks, gsize count);

/* The handlers that register one for the whole stack. */
void transforms_add_for_resources(Exchange *exchange);
void transforms_add_for_invokes(Exchange *exchange);

/* Each applies those that are due, in order, and then passes the exchange to `done`, with its
 * `error` set if one failed. `own` may be NULL, and must outlive the exchange. */
void transforms_apply_to_resource(Exchange *exchange, const GPtrArray *own, LoopJob done);
void transforms_apply_to_invoke(Exchange *exchange, LoopJob done);
