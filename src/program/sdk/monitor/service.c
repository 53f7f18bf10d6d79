#include "program/sdk/monitor/service.h"

#include "base/error.h"
#include "program/sdk/monitor/functions.h"
#include "program/sdk/monitor/remote.h"
#include "program/sdk/monitor/resources.h"
#include "program/sdk/monitor/transforms.h"

static const char *const features[] = {
    "aliasSpecs",  "deletedWith",        "invokeTransforms", "outputValues", "replacementTrigger",
    "replaceWith", "resourceReferences", "secrets",          "transforms",   NULL,
};

static void tell_feature(Exchange *exchange)
{
    const Sdk__FeatureRequest *request = exchange->message;
    /* SDKs learned to signal their end so that hooks could run after it. A plugin's SDK may be
     * newer than the program's, and never signals. */
    if (!exchange->execution->evidence.has_guests)
        exchange->execution->evidence.will_signal |= g_str_equal(request->id, "resourceHooks");
    Sdk__FeatureReply reply = SDK__FEATURE_REPLY__INIT;
    reply.has_support = g_strv_contains(features, request->id);
    exchange_reply(exchange, &reply.base);
}

/* With no hooks to run, the program need not stay until the deployment ends. */
static void note_signal(Exchange *exchange)
{
    exchange->execution->evidence.has_signalled = TRUE;
    exchange_reply(exchange, NULL);
}

static void refuse_hook(Exchange *exchange)
{
    fail(&exchange->error, UNSUPPORTED("resource hooks"));
    exchange_refuse(exchange);
}

static void refuse_package(Exchange *exchange)
{
    fail(&exchange->error, UNSUPPORTED("parameterized packages"));
    exchange_refuse(exchange);
}

static const struct {
    const char *name;
    const ProtobufCMessageDescriptor *descriptor;
    void (*handle)(Exchange *exchange);
} methods[] = {
    {"RegisterResource", &sdk__register_request__descriptor, resource_register},
    {"RegisterResourceOutputs", &sdk__outputs_request__descriptor, resource_register_outputs},
    {"ReadResource", &sdk__read_request__descriptor, resource_read},
    {"Invoke", &sdk__invoke_request__descriptor, function_invoke},
    {"Call", &sdk__call_request__descriptor, remote_call},
    {"RegisterStackTransform", &sdk__callback__descriptor, transforms_add_for_resources},
    {"RegisterStackInvokeTransform", &sdk__callback__descriptor, transforms_add_for_invokes},
    {"SupportsFeature", &sdk__feature_request__descriptor, tell_feature},
    {"SignalAndWaitForShutdown", &pu__empty__descriptor, note_signal},
    {"RegisterResourceHook", &pu__empty__descriptor, refuse_hook},
    {"RegisterErrorHook", &pu__empty__descriptor, refuse_hook},
    {"RegisterPackage", &pu__empty__descriptor, refuse_package},
};

void service_handle(Execution *execution, RpcRequest *request)
{
    const char *name = request_method(request) + strlen(MONITOR_SERVICE);
    for (guint i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (!g_str_equal(name, methods[i].name))
            continue;
        Exchange *exchange = exchange_new(execution, request, methods[i].descriptor);
        if (exchange)
            methods[i].handle(exchange);
        return;
    }
    request_decline(request);
}
