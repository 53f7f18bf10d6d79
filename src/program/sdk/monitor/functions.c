#include "program/sdk/monitor/functions.h"

#include "base/error.h"
#include "program/sdk/monitor/goals.h"
#include "program/sdk/monitor/transforms.h"
#include "program/sdk/position.h"
#include "resource/urn.h"

#define GET_RESOURCE "pulumi:pulumi:getResource"

static void on_result(const Answer *answer, gpointer data)
{
    Exchange *exchange = data;
    const Sdk__InvokeRequest *request = exchange->message;
    if (!answer->ok) {
        exchange_fail(exchange);
        return;
    }
    auto_message Pu__Struct *result = properties_encode(
        answer->outputs,
        ACCEPTS_SECRETS | ACCEPTS_UNKNOWNS | (request->accept_resources ? ACCEPTS_REFERENCES : 0));
    Sdk__InvokeReply reply = SDK__INVOKE_REPLY__INIT;
    reply.result = result;
    reply.unknown = value_kind(answer->outputs) == VALUE_UNKNOWN;
    exchange_reply(exchange, &reply.base);
}

static void get_resource(Exchange *exchange, const Value *urn)
{
    const char *text = value_string(urn) ? value_string(urn) : "";
    const Known *known = execution_find(exchange->execution, text);
    if (!known && g_strcmp0(text, exchange->execution->root_urn) != 0) {
        fail(&exchange->error, "the program has not registered %s", text);
        exchange_refuse(exchange);
        return;
    }
    const char *id = known ? value_string(known->id) : NULL;
    gboolean has_outputs = known && value_kind(known->outputs) == VALUE_MAP;
    g_autoptr(Value) result = value_new_map();
    value_map_take(result, "urn", value_ref(urn));
    value_map_take(result, "id", value_new_string(id ? id : ""));
    value_map_take(result, "state", has_outputs ? value_ref(known->outputs) : value_new_map());
    on_result(&(Answer){.ok = TRUE, .outputs = result}, exchange);
}

static void submit(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__InvokeRequest *request = exchange->message;
    Monitor *monitor = exchange->execution->monitor;
    g_autoptr(Value) arguments =
        exchange->error ? NULL : exchange_decode(exchange, exchange->properties, &exchange->error);
    Invocation invocation = {
        .token = request->token,
        .arguments = arguments,
        .provider = provider_reference_urn(exchange->options.provider),
        .version = text_or_null(exchange->options.version),
        .position = exchange->position,
    };
    if (!arguments)
        exchange_refuse(exchange);
    else if (g_str_equal(request->token, GET_RESOURCE))
        get_resource(exchange, value_get(arguments, "urn"));
    else
        monitor->class->invoke(monitor, &invocation, on_result, exchange);
}

void function_invoke(Exchange *exchange)
{
    const Sdk__InvokeRequest *request = exchange->message;
    exchange->subject = request->token;
    exchange->position =
        position_of_call(exchange->execution->launch, request->place, request->trace);
    exchange->properties = request->arguments;
    exchange->options.provider = request->provider;
    exchange->options.version = request->version;
    installer_set_url(exchange->execution->launch->installer, type_package(request->token),
                      request->download_url);
    if (g_str_equal(request->token, GET_RESOURCE))
        submit(exchange);
    else
        transforms_apply_to_invoke(exchange, submit);
}
