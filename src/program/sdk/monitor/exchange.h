/* A request of the program's, from its arrival to its answer. */
#pragma once

#include "program/sdk/execution.h"
#include "program/sdk/monitor.pb-c.h"
#include "rpc/pulumi/properties.h"

#define UNSUPPORTED(feature) "the program uses " feature ", which belay does not support"

typedef struct {
    Execution *execution;
    RpcRequest *request;
    gpointer message;    /* What it asks, of its method's type. */
    const char *subject; /* What messages start with; may be NULL. */
    Position position;

    /* As it asks them, and then as the transforms leave them. They borrow from `kept`. */
    Pu__Struct *properties;
    Sdk__Options options;

    GPtrArray *kept;       /* Messages that live as long as it does. */
    GPtrArray *transforms; /* Transform: those to apply, borrowed. */
    Provider *provider;    /* That of a remote component or method. */
    gpointer reply;        /* What that provider said, in `kept`. */
    GError *error;         /* From a worker. */
} Exchange;

/* Takes `request`. NULL, having failed it, if it is malformed. */
Exchange *exchange_new(Execution *execution, RpcRequest *request,
                       const ProtobufCMessageDescriptor *descriptor);
/* For the execution, which owns those that are unanswered. */
void exchange_free(gpointer exchange);

/* Takes and returns a message, which may be NULL. */
gpointer exchange_keep(Exchange *exchange, gpointer message);
/* Properties as the engine takes them: plain values, with their assets hashed. */
Value *exchange_decode(const Exchange *exchange, const Pu__Struct *properties, GError **error);

/* Each of these answers and frees it. */
void exchange_reply(Exchange *exchange, const ProtobufCMessage *reply);
/* For a failure that has been reported. */
void exchange_fail(Exchange *exchange);
/* Reports its `error` first. */
void exchange_refuse(Exchange *exchange);

/* Reports its `error`, and leaves it unanswered. */
void exchange_report(const Exchange *exchange);
