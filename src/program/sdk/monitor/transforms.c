#include "program/sdk/monitor/transforms.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "resource/special.h"
#include "rpc/channel.h"

struct Callbacks {
    GMutex lock;
    GHashTable *channels; /* By target. */
};

Callbacks *callbacks_new(void)
{
    Callbacks *callbacks = g_new(Callbacks, 1);
    g_mutex_init(&callbacks->lock);
    callbacks->channels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)channel_free);
    return callbacks;
}

void callbacks_free(Callbacks *callbacks)
{
    g_hash_table_unref(callbacks->channels);
    g_mutex_clear(&callbacks->lock);
    g_free(callbacks);
}

static Channel *channel_to(Callbacks *callbacks, const char *target, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&callbacks->lock);
    Channel *channel = g_hash_table_lookup(callbacks->channels, target);
    if (!channel && (channel = channel_new(target, error)))
        g_hash_table_insert(callbacks->channels, (gpointer)target, channel);
    return channel;
}

static void append(GPtrArray *transforms, const Sdk__Callback *callback)
{
    Transform transform = {intern(callback->target), intern(callback->token)};
    g_ptr_array_add(transforms, g_memdup2(&transform, sizeof transform));
}

GPtrArray *transforms_new(Sdk__Callback *const *callbacks, gsize count)
{
    GPtrArray *transforms = count ? g_ptr_array_new_with_free_func(g_free) : NULL;
    for (gsize i = 0; i < count; i++)
        append(transforms, callbacks[i]);
    return transforms;
}

void transforms_add_for_resources(Exchange *exchange)
{
    append(exchange->execution->resource_transforms, exchange->message);
    exchange_reply(exchange, NULL);
}

void transforms_add_for_invokes(Exchange *exchange)
{
    append(exchange->execution->invoke_transforms, exchange->message);
    exchange_reply(exchange, NULL);
}

/* The exchange keeps the reply. */
static gpointer call_back(Exchange *exchange, const Transform *transform,
                          const ProtobufCMessage *argument,
                          const ProtobufCMessageDescriptor *descriptor)
{
    const Execution *execution = exchange->execution;
    g_autofree guint8 *packed = g_malloc(protobuf_c_message_get_packed_size(argument));
    Sdk__CallbackRequest request = SDK__CALLBACK_REQUEST__INIT;
    request.token = (char *)transform->token;
    request.request = (ProtobufCBinaryData){protobuf_c_message_pack(argument, packed), packed};

    Channel *channel = channel_to(execution->callbacks, transform->target, &exchange->error);
    auto_message Sdk__CallbackReply *wrapped =
        channel ? channel_call(channel, "/pulumirpc.Callbacks/Invoke", &request.base,
                               &sdk__callback_reply__descriptor, execution->ended, &exchange->error)
                : NULL;
    gpointer reply = wrapped ? protobuf_c_message_unpack(descriptor, NULL, wrapped->reply.len,
                                                         wrapped->reply.data)
                             : NULL;
    if (wrapped && !reply)
        fail(&exchange->error, "its answer is malformed");
    g_prefix_error(&exchange->error, "a transform failed: ");
    return exchange_keep(exchange, reply);
}

static Value *output_new(const Value *value, const Pu__Urns *urns)
{
    Value *dependencies = value_new_list();
    for (gsize i = 0; i < urns->n_urns; i++)
        value_list_take(dependencies, value_new_string(urns->urns[i]));
    Value *output = value_new_map();
    value_map_take(output, SIGNATURE_KEY, value_new_string(SIGNATURE_OUTPUT));
    value_map_take(output, "value", value_kind(value) == VALUE_UNKNOWN ? NULL : value_ref(value));
    value_map_take(output, "dependencies", dependencies);
    return output;
}

/* A transform sees an input that comes from other resources as an output, as under Pulumi. */
static gboolean wrap_in_outputs(Exchange *exchange)
{
    const Sdk__RegisterRequest *request = exchange->message;
    g_autoptr(Value) inputs =
        properties_decode(exchange->properties, ACCEPTS_OUTPUTS, &exchange->error);
    if (!inputs)
        return FALSE;
    for (gsize i = 0; i < request->n_property_dependencies; i++) {
        const Pu__PropertyUrns *uses = request->property_dependencies[i];
        const Value *input = value_get(inputs, uses->key);
        if (input && uses->value && uses->value->n_urns > 0 && !reference_urn(input))
            value_map_take(inputs, uses->key, output_new(input, uses->value));
    }
    Accepts all = ACCEPTS_SECRETS | ACCEPTS_REFERENCES | ACCEPTS_UNKNOWNS | ACCEPTS_OUTPUTS;
    exchange->properties = exchange_keep(exchange, properties_encode(inputs, all));
    return TRUE;
}

static void transform_resource(gpointer data)
{
    Exchange *exchange = data;
    const Sdk__RegisterRequest *resource = exchange->message;
    if (resource->n_transforms > 0 && !resource->remote && !wrap_in_outputs(exchange))
        return;

    Sdk__TransformRequest request = SDK__TRANSFORM_REQUEST__INIT;
    request.type = resource->type;
    request.name = resource->name;
    request.custom = resource->custom;
    request.parent = resource->parent;
    request.options = &exchange->options;
    FOR_EACH (const Transform, transform, exchange->transforms) {
        request.properties = exchange->properties;
        const Sdk__TransformReply *reply =
            call_back(exchange, transform, &request.base, &sdk__transform_reply__descriptor);
        if (!reply)
            return;
        exchange->properties = reply->properties ? reply->properties : exchange->properties;
        exchange->options = reply->options ? *reply->options : exchange->options;
    }
}

static void transform_invoke(gpointer data)
{
    Exchange *exchange = data;
    Sdk__InvokeOptions options = SDK__INVOKE_OPTIONS__INIT;
    Sdk__InvokeTransformRequest request = SDK__INVOKE_TRANSFORM_REQUEST__INIT;
    request.token = ((const Sdk__InvokeRequest *)exchange->message)->token;
    request.options = &options;
    FOR_EACH (const Transform, transform, exchange->transforms) {
        request.arguments = exchange->properties;
        options.provider = exchange->options.provider;
        options.version = exchange->options.version;
        const Sdk__InvokeTransformReply *reply =
            call_back(exchange, transform, &request.base, &sdk__invoke_transform_reply__descriptor);
        if (!reply)
            return;
        exchange->properties = reply->arguments ? reply->arguments : exchange->properties;
        if (reply->options) {
            exchange->options.provider = reply->options->provider;
            exchange->options.version = reply->options->version;
        }
    }
}

static void schedule(Exchange *exchange, const GPtrArray *transforms)
{
    FOR_EACH (Transform, transform, transforms)
        g_ptr_array_add(exchange->transforms, transform);
}

static void apply(Exchange *exchange, LoopJob work, LoopJob done)
{
    if (exchange->transforms->len > 0)
        execution_work(exchange->execution, work, done, exchange);
    else
        done(exchange);
}

void transforms_apply_to_resource(Exchange *exchange, const GPtrArray *own, LoopJob done)
{
    const Sdk__RegisterRequest *request = exchange->message;
    schedule(exchange, own);
    const Known *ancestor = execution_find(exchange->execution, request->parent);
    for (; ancestor; ancestor = ancestor->parent)
        schedule(exchange, ancestor->transforms);
    schedule(exchange, exchange->execution->resource_transforms);
    apply(exchange, transform_resource, done);
}

void transforms_apply_to_invoke(Exchange *exchange, LoopJob done)
{
    schedule(exchange, exchange->execution->invoke_transforms);
    apply(exchange, transform_invoke, done);
}
