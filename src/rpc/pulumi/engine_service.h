/* Pulumi's Engine service, where programs and plugins send their logs. */
#pragma once

#include "base/diagnostic.h"
#include "rpc/server.h"

typedef struct {
    Severity severity;
    const char *urn; /* Interned; NULL if it is about no resource. */
    const char *message;
    gboolean ephemeral; /* A status, which the next one replaces. */
} LogEntry;

typedef struct {
    /* Called on the server's thread. Debug messages can hold secrets, and never arrive. */
    void (*on_log)(const LogEntry *entry, gpointer data);
    gpointer data;
} EngineService;

/* A RequestFunc whose data is an EngineService. Declines the methods of other services. */
void engine_service_handle(RpcRequest *request, gpointer service);
