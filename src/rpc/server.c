#include "rpc/server.h"

#include "rpc/transport.h"

struct Server {
    Listener *listener;
    GPtrArray *transports; /* The listener's thread's, until that has ended. */
    GThreadPool *dispatcher;
};

struct RpcRequest {
    Transport *transport;
    Delivery *delivery;
};

static void on_delivery(Transport *transport, Delivery *delivery, gpointer dispatcher)
{
    RpcRequest *request = g_new(RpcRequest, 1);
    *request = (RpcRequest){transport_ref(transport), delivery};
    g_thread_pool_push(dispatcher, request, NULL);
}

/* A plugin connects anew for each component, so ended connections must not keep their sockets. */
static void drop_closed(GPtrArray *transports)
{
    for (guint i = transports->len; i-- > 0;)
        if (transport_is_closed(transports->pdata[i]))
            g_ptr_array_remove_index_fast(transports, i);
}

static void on_accept(GSocket *socket, gpointer data)
{
    Server *server = data;
    drop_closed(server->transports);
    g_ptr_array_add(server->transports,
                    transport_new_server(socket, on_delivery, server->dispatcher));
}

Server *server_new(Reach reach, RequestFunc on_request, gpointer data, GError **error)
{
    g_autoptr(Server) server = g_new0(Server, 1);
    server->transports = g_ptr_array_new_with_free_func((GDestroyNotify)transport_close);
    server->dispatcher = g_thread_pool_new((GFunc)on_request, data, 1, FALSE, NULL);
    server->listener = listener_new(reach, on_accept, server, error);
    return server->listener ? g_steal_pointer(&server) : NULL;
}

void server_free(Server *server)
{
    g_clear_pointer(&server->listener, listener_free);
    g_ptr_array_unref(server->transports);
    g_thread_pool_free(server->dispatcher, FALSE, TRUE);
    g_free(server);
}

const char *server_address(const Server *server)
{
    return listener_address(server->listener);
}

const char *request_method(const RpcRequest *request)
{
    return request->delivery->method;
}

gpointer request_unpack(RpcRequest *request, const ProtobufCMessageDescriptor *descriptor)
{
    g_autoptr(GError) error = NULL;
    gpointer message = frame_unpack(request->delivery->body, descriptor, &error);
    if (!message)
        request_fail(request, STATUS_INVALID_ARGUMENT, "%s", error->message);
    return message;
}

static void request_free(RpcRequest *request)
{
    transport_unref(request->transport);
    delivery_free(request->delivery);
    g_free(request);
}

void request_reply(RpcRequest *request, const ProtobufCMessage *reply)
{
    transport_reply(request->transport, request->delivery->stream, reply);
    request_free(request);
}

void request_fail(RpcRequest *request, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    transport_refuse(request->transport, request->delivery->stream, status, message);
    request_free(request);
}

void request_decline(RpcRequest *request)
{
    request_fail(request, STATUS_UNIMPLEMENTED, "belay does not support %s",
                 request_method(request));
}
