#include "rpc/transport.h"

#include "rpc/pump.h"

#include <string.h>

#define HEADER(name, value)                                                                      \
    {                                                                                            \
        (uint8_t *)(name), (uint8_t *)(value), strlen(name), strlen(value), NGHTTP2_NV_FLAG_NONE \
    }
#define CONTENT_TYPE HEADER("content-type", "application/grpc")

/* Clients limit the size of trailers, and lose the status with them. */
#define MAX_STATUS_MESSAGE 2000

typedef struct {
    DeliveryFunc deliver;
    gpointer data;
} Recipient;

typedef struct {
    Delivery *arriving; /* NULL once it has been delivered, or if nobody wants it. */
    Recipient recipient;
    GBytes *leaving;
    gsize sent;
} Stream;

struct Transport {
    GMutex lock; /* Guards all that follows. */
    nghttp2_session *session;
    Pump *pump;
    GHashTable *streams; /* Id to Stream, while it is open. One that is not here is ignored. */
    Recipient server;    /* Empty for a client. */
    gboolean is_closed;  /* Atomic, so that it can also be read without the lock. */
    GThread *thread;
};

void delivery_free(Delivery *delivery)
{
    g_free(delivery->method);
    g_byte_array_unref(delivery->body);
    g_free(delivery->status_message);
    g_bytes_unref(delivery->status_details);
    g_free(delivery);
}

static gboolean is_server(const Transport *transport)
{
    return transport->server.deliver != NULL;
}

static Stream *stream_open(Transport *transport, int id, Recipient recipient)
{
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){.recipient = recipient};
    if (recipient.deliver) {
        stream->arriving = g_new(Delivery, 1);
        *stream->arriving = (Delivery){id, .body = g_byte_array_new(), .status = STATUS_MISSING};
    }
    g_hash_table_insert(transport->streams, GINT_TO_POINTER(id), stream);
    return stream;
}

static void stream_free(gpointer data)
{
    Stream *stream = data;
    g_clear_pointer(&stream->arriving, delivery_free);
    g_bytes_unref(stream->leaving);
    g_free(stream);
}

static Stream *find(const Transport *transport, int id)
{
    return g_hash_table_lookup(transport->streams, GINT_TO_POINTER(id));
}

static Delivery *arriving_on(const Transport *transport, int id)
{
    const Stream *stream = find(transport, id);
    return stream ? stream->arriving : NULL;
}

/* `stream` may be NULL. */
static void deliver(Transport *transport, Stream *stream)
{
    if (stream && stream->arriving)
        stream->recipient.deliver(transport, g_steal_pointer(&stream->arriving),
                                  stream->recipient.data);
}

/* Its padding is optional, and GLib needs it. */
static GBytes *decode_binary_header(const char *text)
{
    g_autofree char *padded = g_strdup_printf("%s%.*s", text, (int)(-strlen(text) % 4), "===");
    gsize size = 0;
    guchar *data = g_base64_decode(padded, &size);
    return g_bytes_new_take(data, size);
}

static void take_header(Delivery *delivery, const char *name, const char *value)
{
    if (g_str_equal(name, ":path") && !delivery->method)
        delivery->method = g_strdup(value);
    else if (g_str_equal(name, "grpc-status"))
        delivery->status = (int)g_ascii_strtoll(value, NULL, 10);
    else if (g_str_equal(name, "grpc-message") && !delivery->status_message)
        delivery->status_message = g_uri_unescape_string(value, NULL);
    else if (g_str_equal(name, "grpc-status-details-bin") && !delivery->status_details)
        delivery->status_details = decode_binary_header(value);
}

/* nghttp2 ends names and values with a NUL. */
static int on_header(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame,
                     const uint8_t *name, G_GNUC_UNUSED size_t name_size, const uint8_t *value,
                     G_GNUC_UNUSED size_t value_size, G_GNUC_UNUSED uint8_t flags, void *data)
{
    Transport *transport = data;
    if (is_server(transport) && g_str_equal(name, ":path"))
        stream_open(transport, frame->hd.stream_id, transport->server);
    Delivery *delivery = arriving_on(transport, frame->hd.stream_id);
    if (delivery)
        take_header(delivery, (const char *)name, (const char *)value);
    return 0;
}

static int on_data(G_GNUC_UNUSED nghttp2_session *session, G_GNUC_UNUSED uint8_t flags, int32_t id,
                   const uint8_t *bytes, size_t size, void *transport)
{
    Delivery *delivery = arriving_on(transport, id);
    if (delivery && g_byte_array_append(delivery->body, bytes, size)->len > FRAME_MAX_SIZE)
        deliver(transport, find(transport, id));
    return 0;
}

/* This does not wait for the stream to close, since a server may answer before it has read all. */
static int on_frame(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame,
                    void *transport)
{
    if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM)
        deliver(transport, find(transport, frame->hd.stream_id));
    return 0;
}

/* A caller must hear of the end of its call, however that came. */
static void end_stream(Transport *transport, Stream *stream)
{
    if (!is_server(transport))
        deliver(transport, stream);
}

static int on_stream_close(G_GNUC_UNUSED nghttp2_session *session, int32_t id,
                           G_GNUC_UNUSED uint32_t code, void *data)
{
    Transport *transport = data;
    end_stream(transport, find(transport, id));
    g_hash_table_remove(transport->streams, GINT_TO_POINTER(id));
    return 0;
}

static ssize_t read_leaving(nghttp2_session *session, int32_t id, uint8_t *buffer, size_t room,
                            uint32_t *flags, G_GNUC_UNUSED nghttp2_data_source *source,
                            void *transport)
{
    Stream *stream = find(transport, id);
    if (!stream)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    gsize total;
    const guint8 *bytes = g_bytes_get_data(stream->leaving, &total);
    gsize size = MIN(room, total - stream->sent);
    memcpy(buffer, bytes + stream->sent, size);
    stream->sent += size;
    if (stream->sent < total)
        return (ssize_t)size;

    *flags |= NGHTTP2_DATA_FLAG_EOF;
    if (is_server(transport)) {
        *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
        nghttp2_submit_trailer(session, id, &(nghttp2_nv)HEADER("grpc-status", "0"), 1);
    }
    return (ssize_t)size;
}

static const nghttp2_data_provider leaving_body = {.read_callback = read_leaving};

static gpointer serve(gpointer data)
{
    Transport *transport = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transport->lock);
    pump_run(transport->pump);
    g_atomic_int_set(&transport->is_closed, TRUE);
    g_autoptr(GList) open = g_hash_table_get_values(transport->streams);
    for (const GList *link = open; link; link = link->next)
        end_stream(transport, link->data);
    g_hash_table_remove_all(transport->streams);
    return NULL;
}

static nghttp2_session *session_new(Transport *transport)
{
    nghttp2_session_callbacks *callbacks;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_close);
    nghttp2_session *session;
    if (is_server(transport))
        nghttp2_session_server_new(&session, callbacks, transport);
    else
        nghttp2_session_client_new(&session, callbacks, transport);
    nghttp2_session_callbacks_del(callbacks);

    /* Flow control would only slow a local peer down. */
    const nghttp2_settings_entry window = {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE,
                                           NGHTTP2_MAX_WINDOW_SIZE};
    nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &window, 1);
    nghttp2_session_set_local_window_size(session, NGHTTP2_FLAG_NONE, 0, NGHTTP2_MAX_WINDOW_SIZE);
    return session;
}

static Transport *transport_new(GSocket *socket, Recipient server)
{
    Transport *transport = g_atomic_rc_box_new0(Transport);
    g_mutex_init(&transport->lock);
    transport->server = server;
    transport->streams = g_hash_table_new_full(NULL, NULL, NULL, stream_free);
    transport->session = session_new(transport);
    transport->pump = pump_new(socket, transport->session, &transport->lock);
    transport->thread = g_thread_new("rpc", serve, transport);
    return transport;
}

Transport *transport_new_client(GSocket *socket)
{
    return transport_new(socket, (Recipient){0});
}

Transport *transport_new_server(GSocket *socket, DeliveryFunc on_request, gpointer data)
{
    return transport_new(socket, (Recipient){on_request, data});
}

void transport_close(Transport *transport)
{
    pump_hang_up(transport->pump);
    g_thread_join(transport->thread);
    transport_unref(transport);
}

Transport *transport_ref(Transport *transport)
{
    return g_atomic_rc_box_acquire(transport);
}

static void transport_clear(gpointer data)
{
    Transport *transport = data;
    pump_free(transport->pump);
    nghttp2_session_del(transport->session);
    g_hash_table_unref(transport->streams);
    g_mutex_clear(&transport->lock);
}

void transport_unref(Transport *transport)
{
    g_atomic_rc_box_release_full(transport, transport_clear);
}

gboolean transport_is_closed(Transport *transport)
{
    return g_atomic_int_get(&transport->is_closed);
}

int transport_call(Transport *transport, const char *method, const ProtobufCMessage *request,
                   DeliveryFunc on_answer, gpointer data)
{
    const nghttp2_nv headers[] = {
        HEADER(":method", "POST"),
        HEADER(":scheme", "http"),
        HEADER(":path", method),
        HEADER(":authority", "localhost"),
        CONTENT_TYPE,
        HEADER("te", "trailers"),
    };
    g_autoptr(GBytes) body = frame_pack(request);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transport->lock);
    if (transport->is_closed)
        return 0;
    int id = nghttp2_submit_request(transport->session, NULL, headers, G_N_ELEMENTS(headers),
                                    &leaving_body, NULL);
    if (id < 0)
        return 0;
    stream_open(transport, id, (Recipient){on_answer, data})->leaving = g_steal_pointer(&body);
    pump_flush(transport->pump);
    return id;
}

void transport_cancel(Transport *transport, int stream)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transport->lock);
    if (!g_hash_table_remove(transport->streams, GINT_TO_POINTER(stream)))
        return;
    nghttp2_submit_rst_stream(transport->session, NGHTTP2_FLAG_NONE, stream, NGHTTP2_CANCEL);
    pump_flush(transport->pump);
}

/* With no `body`, the headers are all. */
static void respond(Transport *transport, int id, const nghttp2_nv *headers, gsize count,
                    GBytes *body)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&transport->lock);
    Stream *stream = find(transport, id);
    if (!stream)
        return;
    stream->leaving = body ? g_bytes_ref(body) : NULL;
    nghttp2_submit_response(transport->session, id, headers, count, body ? &leaving_body : NULL);
    pump_flush(transport->pump);
}

void transport_reply(Transport *transport, int stream, const ProtobufCMessage *reply)
{
    const nghttp2_nv headers[] = {HEADER(":status", "200"), CONTENT_TYPE};
    g_autoptr(GBytes) body = frame_pack(reply);
    respond(transport, stream, headers, G_N_ELEMENTS(headers), body);
}

void transport_refuse(Transport *transport, int stream, Status status, const char *message)
{
    g_autofree char *code = g_strdup_printf("%d", status);
    g_autofree char *cut = g_utf8_make_valid(message, MIN(strlen(message), MAX_STATUS_MESSAGE));
    g_autofree char *escaped = g_uri_escape_string(cut, NULL, FALSE);
    const nghttp2_nv headers[] = {HEADER(":status", "200"), CONTENT_TYPE,
                                  HEADER("grpc-status", code), HEADER("grpc-message", escaped)};
    respond(transport, stream, headers, G_N_ELEMENTS(headers), NULL);
}
