#include "rpc/channel.h"

#include "base/error.h"
#include "rpc/address.h"
#include "rpc/transport.h"

#include <string.h>

struct Channel {
    GMutex lock; /* Guards all that follows, and each Rpc until it has ended. */
    nghttp2_session *session;
    Transport *transport;
    GHashTable *open; /* Stream id to Rpc. A stream that is not here is ignored. */
    gboolean closed;
};

struct Rpc {
    Channel *channel;
    int stream; /* Not above 0 if the request was never sent. */
    GBytes *request;
    gsize sent;
    GByteArray *reply;
    int status;
    char *status_message;
    GBytes *status_details;
    gboolean ended;
    GCond changed;
};

static Rpc *find(Channel *channel, int stream)
{
    return g_hash_table_lookup(channel->open, GINT_TO_POINTER(stream));
}

static void end(Rpc *rpc)
{
    rpc->ended = TRUE;
    g_cond_signal(&rpc->changed);
}

static void end_stream(Channel *channel, int stream)
{
    Rpc *rpc = find(channel, stream);
    if (!rpc)
        return;
    g_hash_table_remove(channel->open, GINT_TO_POINTER(stream));
    end(rpc);
}

static void abandon(Rpc *rpc)
{
    nghttp2_submit_rst_stream(rpc->channel->session, NGHTTP2_FLAG_NONE, rpc->stream,
                              NGHTTP2_CANCEL);
    end_stream(rpc->channel, rpc->stream);
}

/* Its padding is optional, and GLib needs it. */
static GBytes *decode_binary_header(const char *text)
{
    g_autofree char *padded = g_strdup_printf("%s%.*s", text, (int)(-strlen(text) % 4), "===");
    gsize size = 0;
    guchar *data = g_base64_decode(padded, &size);
    return g_bytes_new_take(data, size);
}

/* nghttp2 ends names and values with a NUL. */
static int on_header(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame,
                     const uint8_t *name, G_GNUC_UNUSED size_t name_size, const uint8_t *value,
                     G_GNUC_UNUSED size_t value_size, G_GNUC_UNUSED uint8_t flags, void *channel)
{
    Rpc *rpc = find(channel, frame->hd.stream_id);
    if (rpc && g_str_equal(name, "grpc-status"))
        rpc->status = (int)g_ascii_strtoll((const char *)value, NULL, 10);
    if (rpc && g_str_equal(name, "grpc-message") && !rpc->status_message)
        rpc->status_message = g_uri_unescape_string((const char *)value, NULL);
    if (rpc && g_str_equal(name, "grpc-status-details-bin") && !rpc->status_details)
        rpc->status_details = decode_binary_header((const char *)value);
    return 0;
}

static int on_data(G_GNUC_UNUSED nghttp2_session *session, G_GNUC_UNUSED uint8_t flags,
                   int32_t stream, const uint8_t *data, size_t size, void *channel)
{
    Rpc *rpc = find(channel, stream);
    if (!rpc)
        return 0;
    g_byte_array_append(rpc->reply, data, size);
    if (rpc->reply->len > FRAME_MAX_SIZE)
        abandon(rpc);
    return 0;
}

/* A server may answer before it has read the whole request, which leaves the stream open. */
static int on_frame(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame,
                    void *channel)
{
    if (frame->hd.type == NGHTTP2_HEADERS && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM))
        end_stream(channel, frame->hd.stream_id);
    return 0;
}

static int on_stream_close(G_GNUC_UNUSED nghttp2_session *session, int32_t stream,
                           G_GNUC_UNUSED uint32_t code, void *channel)
{
    end_stream(channel, stream);
    return 0;
}

static void on_closed(gpointer data)
{
    Channel *channel = data;
    g_atomic_int_set(&channel->closed, TRUE);
    g_autoptr(GList) open = g_hash_table_get_values(channel->open);
    for (GList *link = open; link; link = link->next)
        end(link->data);
    g_hash_table_remove_all(channel->open);
}

Channel *channel_new(const char *address, GError **error)
{
    GSocket *socket = address_connect(address, error);
    if (!socket)
        return NULL;
    Channel *channel = g_new0(Channel, 1);
    g_mutex_init(&channel->lock);
    channel->open = g_hash_table_new(NULL, NULL);
    channel->session =
        transport_session_new(nghttp2_session_client_new,
                              &(Receiver){on_header, on_data, on_frame, on_stream_close}, channel);
    channel->transport =
        transport_new(socket, channel->session, &channel->lock, on_closed, channel);
    return channel;
}

void channel_free(Channel *channel)
{
    transport_free(channel->transport);
    g_hash_table_unref(channel->open);
    g_mutex_clear(&channel->lock);
    g_free(channel);
}

gboolean channel_is_closed(Channel *channel)
{
    return g_atomic_int_get(&channel->closed);
}

static ssize_t read_request(G_GNUC_UNUSED nghttp2_session *session, int32_t stream, uint8_t *buffer,
                            size_t room, uint32_t *flags, G_GNUC_UNUSED nghttp2_data_source *source,
                            void *channel)
{
    Rpc *rpc = find(channel, stream);
    if (!rpc)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    return transport_copy_body(rpc->request, &rpc->sent, buffer, room, flags);
}

/* An empty message is framed as zeros. `source` counts how many of them have been sent. */
static ssize_t read_empty_request(G_GNUC_UNUSED nghttp2_session *session,
                                  G_GNUC_UNUSED int32_t stream, uint8_t *buffer, size_t room,
                                  uint32_t *flags, nghttp2_data_source *source,
                                  G_GNUC_UNUSED void *channel)
{
    gsize size = MIN(room, FRAME_PREFIX_SIZE - source->fd);
    memset(buffer, 0, size);
    source->fd += (int)size;
    if (source->fd == FRAME_PREFIX_SIZE)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)size;
}

static int submit(Channel *channel, const char *method, nghttp2_data_source_read_callback read)
{
    const nghttp2_nv headers[] = {
        transport_header(":method", "POST"),
        transport_header(":scheme", "http"),
        transport_header(":path", method),
        transport_header(":authority", "localhost"),
        transport_header("content-type", "application/grpc"),
        transport_header("te", "trailers"),
    };
    nghttp2_data_provider body = {.read_callback = read};
    if (channel->closed)
        return 0;
    return nghttp2_submit_request(channel->session, NULL, headers, G_N_ELEMENTS(headers), &body,
                                  NULL);
}

void channel_notify(Channel *channel, const char *method)
{
    g_mutex_lock(&channel->lock);
    if (submit(channel, method, read_empty_request) > 0)
        transport_flush(channel->transport);
    g_mutex_unlock(&channel->lock);
}

Rpc *rpc_start(Channel *channel, const char *method, const ProtobufCMessage *request)
{
    Rpc *rpc = g_new0(Rpc, 1);
    rpc->channel = channel;
    rpc->request = frame_pack(request);
    rpc->reply = g_byte_array_new();
    rpc->status = STATUS_MISSING;
    g_cond_init(&rpc->changed);

    g_mutex_lock(&channel->lock);
    rpc->stream = submit(channel, method, read_request);
    rpc->ended = rpc->stream <= 0;
    if (!rpc->ended) {
        g_hash_table_insert(channel->open, GINT_TO_POINTER(rpc->stream), rpc);
        transport_flush(channel->transport);
    }
    g_mutex_unlock(&channel->lock);
    return rpc;
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, gpointer data)
{
    Rpc *rpc = data;
    g_mutex_lock(&rpc->channel->lock);
    g_cond_signal(&rpc->changed);
    g_mutex_unlock(&rpc->channel->lock);
}

gboolean rpc_wait(Rpc *rpc, GCancellable *cancellable, gint64 deadline)
{
    GMutex *lock = &rpc->channel->lock;
    gulong handler =
        cancellable ? g_cancellable_connect(cancellable, G_CALLBACK(on_cancelled), rpc, NULL) : 0;
    gboolean in_time = TRUE;

    g_mutex_lock(lock);
    while (in_time && !rpc->ended && !g_cancellable_is_cancelled(cancellable)) {
        if (deadline)
            in_time = g_cond_wait_until(&rpc->changed, lock, deadline);
        else
            g_cond_wait(&rpc->changed, lock);
    }
    gboolean ended = rpc->ended;
    g_mutex_unlock(lock);

    g_cancellable_disconnect(cancellable, handler);
    return ended;
}

static gboolean check_status(const Rpc *rpc, GError **error)
{
    const char *message = rpc->status_message ? rpc->status_message : "no reason given";
    if (rpc->stream <= 0)
        return fail(error, "the connection is closed");
    if (rpc->reply->len > FRAME_MAX_SIZE)
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "the reply is over %d MiB", FRAME_MAX_MIB);
    if (rpc->status == STATUS_MISSING)
        return fail_with(error, BELAY_ERROR_UNCERTAIN, "the connection was lost");
    if (rpc->status == STATUS_UNIMPLEMENTED)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, message);
    else if (rpc->status != STATUS_OK)
        fail_with(error, BELAY_ERROR_UNCERTAIN, "%s (gRPC status %d)", message, rpc->status);
    return rpc->status == STATUS_OK;
}

gpointer rpc_reply(Rpc *rpc, const ProtobufCMessageDescriptor *descriptor, GError **error)
{
    return check_status(rpc, error) ? frame_unpack(rpc->reply, descriptor, error) : NULL;
}

Refusal rpc_refusal(const Rpc *rpc)
{
    return (Refusal){rpc->status, rpc->status_message, rpc->status_details};
}

void rpc_free(Rpc *rpc)
{
    Channel *channel = rpc->channel;
    g_mutex_lock(&channel->lock);
    if (!rpc->ended) {
        abandon(rpc);
        transport_flush(channel->transport);
    }
    g_mutex_unlock(&channel->lock);

    g_bytes_unref(rpc->request);
    g_byte_array_unref(rpc->reply);
    g_free(rpc->status_message);
    g_bytes_unref(rpc->status_details);
    g_cond_clear(&rpc->changed);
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
