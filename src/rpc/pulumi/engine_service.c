#include "rpc/pulumi/engine_service.h"

#include "base/intern.h"
#include "rpc/pulumi/engine.pb-c.h"

#define METHOD(name) "/pulumirpc.Engine/" name

static Severity severity_of(const Pulumirpc__LogRequest *log)
{
    if (log->severity == PULUMIRPC__LOG_REQUEST__SEVERITY__ERROR)
        return SEVERITY_ERROR;
    return log->severity == PULUMIRPC__LOG_REQUEST__SEVERITY__WARNING ? SEVERITY_WARNING
                                                                      : SEVERITY_INFO;
}

static void receive_log(RpcRequest *request, const EngineService *service)
{
    auto_message Pulumirpc__LogRequest *log =
        request_unpack(request, &pulumirpc__log_request__descriptor);
    if (!log)
        return;
    if (log->severity != PULUMIRPC__LOG_REQUEST__SEVERITY__DEBUG && *log->message)
        service->on_log(&(LogEntry){severity_of(log), *log->urn ? intern(log->urn) : NULL,
                                    g_strchomp(log->message), log->ephemeral},
                        service->data);
    request_reply(request, NULL);
}

void engine_service_handle(RpcRequest *request, gpointer service)
{
    const char *method = request_method(request);
    if (g_str_equal(method, METHOD("Log")))
        receive_log(request, service);
    else if (g_str_equal(method, METHOD("SetRootResource")) ||
             g_str_equal(method, METHOD("GetRootResource")))
        request_reply(request, NULL); /* A resource with no parent is the stack's child anyway. */
    else
        request_decline(request);
}
