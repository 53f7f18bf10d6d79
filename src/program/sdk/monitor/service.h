/* Pulumi's ResourceMonitor service: which methods and features belay has. */
#pragma once

#include "program/sdk/execution.h"

#define MONITOR_SERVICE "/pulumirpc.ResourceMonitor/"

/* Takes a request for one of its methods. */
void service_handle(Execution *execution, RpcRequest *request);
