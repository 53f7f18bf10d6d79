#include "program/sdk/monitor/remote.h"

#include "base/error.h"
#include "base/intern.h"
#include "program/sdk/monitor/goals.h"
#include "program/sdk/monitor/resources.h"
#include "program/sdk/position.h"
#include "resource/urn.h"

static void forward(Exchange *exchange, const char *token, const char *method,
                    const ProtobufCMessage *request, const ProtobufCMessageDescriptor *descriptor)
{
    Provider *provider = exchange->provider;
    Call call = {.type = intern(token), .cancellable = exchange->execution->ended};
    if (!provider->class->forward)
        fail(&exchange->error, "the package %s has no components or methods", type_package(token));
    else
        exchange->reply =
            exchange_keep(exchange, provider->class->forward(provider, &call, method, request,
                                                             descriptor, &exchange->error));
}

static void ask_plugin(Exchange *exchange, LoopJob work, LoopJob done)
{
    exchange->execution->evidence.has_guests = TRUE;
    execution_work(exchange->execution, work, done, exchange);
}

static void pass_options(Sdk__ConstructRequest *request, const Sdk__Options *options)
{
    SHARE_LIST(*request, options, dependencies);
    SHARE_LIST(*request, options, providers);
    SHARE_LIST(*request, options, aliases);
    SHARE_LIST(*request, options, additional_secret_outputs);
    SHARE_LIST(*request, options, ignore_changes);
    SHARE_LIST(*request, options, replace_on_changes);
    SHARE_LIST(*request, options, replace_with);
    request->timeouts = options->timeouts;
    request->deleted_with = options->deleted_with;
    request->replacement_trigger = options->replacement_trigger;

    request->protect = options->protect;
    request->retain_on_delete = options->retain_on_delete;
    request->delete_before_replace = options->delete_before_replace;
    if (options->has_protect_case)
        request->has_protect_case = SDK__CONSTRUCT_REQUEST__HAS_PROTECT_PROTECT;
    if (options->has_retain_case)
        request->has_retain_case = SDK__CONSTRUCT_REQUEST__HAS_RETAIN_RETAIN_ON_DELETE;
    if (options->has_order_case)
        request->has_order_case = SDK__CONSTRUCT_REQUEST__HAS_ORDER_DELETE_BEFORE_REPLACE;
}

static void construct(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__RegisterRequest *resource = exchange->message;
    Sdk__ConstructRequest request = SDK__CONSTRUCT_REQUEST__INIT;
    DESCRIBE_STACK(request, exchange->execution);
    pass_options(&request, &exchange->options);
    request.type = resource->type;
    request.name = resource->name;
    request.parent = resource->parent;
    request.inputs = exchange->properties;
    request.input_dependencies = resource->property_dependencies;
    request.n_input_dependencies = resource->n_property_dependencies;
    forward(exchange, resource->type, "Construct", &request.base,
            &sdk__construct_reply__descriptor);
}

static void on_constructed(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__ConstructReply *made = exchange->reply;
    if (!made) {
        resource_fail(exchange);
        return;
    }
    Sdk__RegisterReply reply = SDK__REGISTER_REPLY__INIT;
    reply.urn = made->urn;
    reply.properties = made->state;
    reply.property_dependencies = made->state_dependencies;
    reply.n_property_dependencies = made->n_state_dependencies;
    exchange_reply(exchange, &reply.base);
}

static void on_component_provider(gboolean ok, Provider *provider, gpointer data)
{
    Exchange *exchange = data;
    exchange->provider = provider;
    if (!ok)
        resource_fail(exchange);
    else if (!provider)
        resource_submit_hollow(exchange);
    else
        ask_plugin(exchange, construct, on_constructed);
}

static const char *provider_for(const Goal *goal)
{
    for (guint i = 0; !goal->provider && goal->providers && i < goal->providers->len; i++)
        if (type_package(urn_type(goal->providers->pdata[i])) == type_package(goal->type))
            return goal->providers->pdata[i];
    return goal->provider;
}

void remote_construct(Exchange *exchange, const Goal *goal)
{
    Monitor *monitor = exchange->execution->monitor;
    Invocation wish = {.token = goal->type,
                       .parent = goal->parent,
                       .provider = provider_for(goal),
                       .version = goal->version,
                       .position = goal->position};
    monitor->class->find_provider(monitor, &wish, on_component_provider, exchange);
}

static void call(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__CallRequest *asked = exchange->message;
    Sdk__PluginCallRequest request = SDK__PLUGIN_CALL_REQUEST__INIT;
    DESCRIBE_STACK(request, exchange->execution);
    SHARE_LIST(request, asked, argument_dependencies);
    request.token = asked->token;
    request.arguments = asked->arguments;
    forward(exchange, asked->token, "Call", &request.base, &sdk__call_reply__descriptor);
}

static void on_called(gpointer data)
{
    Exchange *exchange = data;
    if (exchange->reply)
        exchange_reply(exchange, exchange->reply);
    else
        exchange_refuse(exchange);
}

static void on_method_provider(gboolean ok, Provider *provider, gpointer data)
{
    Exchange *exchange = data;
    exchange->provider = provider;
    if (!ok)
        exchange_fail(exchange);
    else if (!provider)
        exchange_reply(exchange, NULL);
    else
        ask_plugin(exchange, call, on_called);
}

void remote_call(Exchange *exchange)
{
    const Sdk__CallRequest *request = exchange->message;
    Monitor *monitor = exchange->execution->monitor;
    exchange->subject = request->token;
    exchange->position =
        position_of_call(exchange->execution->launch, request->place, request->trace);
    Invocation wish = {.token = request->token,
                       .provider = provider_reference_urn(request->provider),
                       .version = text_or_null(request->version),
                       .position = exchange->position};
    monitor->class->find_provider(monitor, &wish, on_method_provider, exchange);
}
