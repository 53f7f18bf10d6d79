#include "rpc/channel.h"

#include "base/error.h"
#include "rpc/address.h"
#include "rpc/transport.h"

struct Channel {
    Transport *transport;
};

struct Rpc {
    Transport *transport;
    int stream; /* 0 if the request was never sent. */
    GMutex lock;
    GCond changed;
    Delivery *answer; /* Locked until it has come. */
};

Channel *channel_new(const char *address, GError **error)
{
    GSocket *socket = address_connect(address, error);
    if (!socket)
        return NULL;
    Channel *channel = g_new(Channel, 1);
    channel->transport = transport_new_client(socket);
    return channel;
}

void channel_free(Channel *channel)
{
    transport_close(channel->transport);
    g_free(channel);
}

gboolean channel_is_closed(Channel *channel)
{
    return transport_is_closed(channel->transport);
}

void channel_notify(Channel *channel, const char *method)
{
    transport_call(channel->transport, method, NULL, NULL, NULL);
}

static void on_answer(G_GNUC_UNUSED Transport *transport, Delivery *answer, gpointer data)
{
    Rpc *rpc = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&rpc->lock);
    rpc->answer = answer;
    g_cond_signal(&rpc->changed);
}

Rpc *rpc_start(Channel *channel, const char *method, const ProtobufCMessage *request)
{
    Rpc *rpc = g_new0(Rpc, 1);
    g_mutex_init(&rpc->lock);
    g_cond_init(&rpc->changed);
    rpc->transport = channel->transport;
    rpc->stream = transport_call(rpc->transport, method, request, on_answer, rpc);
    return rpc;
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer data)
{
    Rpc *rpc = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&rpc->lock);
    g_cond_signal(&rpc->changed);
}

static gboolean has_ended(const Rpc *rpc)
{
    return rpc->answer || !rpc->stream;
}

gboolean rpc_wait(Rpc *rpc, GCancellable *cancellable, gint64 deadline)
{
    GMutex *lock = &rpc->lock;
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), rpc, NULL) : 0;
    gboolean in_time = TRUE;

    g_mutex_lock(lock);
    while (in_time && !has_ended(rpc) && !g_cancellable_is_cancelled(cancellable)) {
        if (deadline)
            in_time = g_cond_wait_until(&rpc->changed, lock, deadline);
        else
            g_cond_wait(&rpc->changed, lock);
    }
    gboolean ended = has_ended(rpc);
    g_mutex_unlock(lock);

    g_cancellable_disconnect(cancellable, handler);
    return ended;
}

static gboolean check_status(const Delivery *answer, GError **error)
{
    if (!answer)
        return fail(error, "the connection is closed");
    if (answer->body->len > FRAME_MAX_SIZE)
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "the reply is over %d MiB", FRAME_MAX_MIB);
    if (answer->status == STATUS_MISSING)
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "the connection was lost");

    const char *message = answer->status_message ? answer->status_message : "no reason given";
    if (answer->status == STATUS_UNIMPLEMENTED)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, message);
    else if (answer->status != STATUS_OK)
        fail_with(error, BELAY_ERROR_UNCERTAIN, "%s (gRPC status %d)", message, answer->status);
    return answer->status == STATUS_OK;
}

gpointer rpc_reply(Rpc *rpc, const ProtobufCMessageDescriptor *descriptor, GError **error)
{
    return check_status(rpc->answer, error) ? frame_unpack(rpc->answer->body, descriptor, error)
                                            : NULL;
}

Refusal rpc_refusal(const Rpc *rpc)
{
    const Delivery *answer = rpc->answer;
    return answer ? (Refusal){answer->status, answer->status_message, answer->status_details}
                  : (Refusal){.status = STATUS_MISSING};
}

void rpc_free(Rpc *rpc)
{
    transport_cancel(rpc->transport, rpc->stream);
    g_clear_pointer(&rpc->answer, delivery_free);
    g_cond_clear(&rpc->changed);
    g_mutex_clear(&rpc->lock);
    g_free(rpc);
}

gpointer channel_call(Channel *channel, const char *method, const ProtobufCMessage *request,
                      const ProtobufCMessageDescriptor *reply, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(Rpc) rpc = rpc_start(channel, method, request);
    if (rpc_wait(rpc, cancellable, 0))
        return rpc_reply(rpc, reply, error);
    fail_with(error, BELAY_ERROR_UNCERTAIN, "the call was cancelled");
    return NULL;
}
