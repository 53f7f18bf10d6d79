#include "rpc/server.h"

#include "rpc/transport.h"

#include <string.h>

/* Clients limit the size of trailers, and lose the status with them. */
#define MAX_STATUS_MESSAGE 2000

/* Reference-counted, since each Request needs the lock. */
struct Server {
    GMutex lock; /* Guards every connection and its streams. */
    Listener *listener;
    GPtrArray *connections;
    GThreadPool *dispatcher;
};

typedef struct {
    Server *server;
    nghttp2_session *session;
    Transport *transport;
    GHashTable *streams; /* From an id to a Stream, while it is open. */
} Connection;

typedef struct {
    Request *arriving; /* NULL once it has been handed over. */
    GBytes *reply;
    gsize sent;
} Stream;

struct Request {
    Connection *connection;
    int stream;
    char *method;
    GByteArray *body;
};

static void server_clear(gpointer data)
{
    Server *server = data;
    g_ptr_array_unref(server->connections);
    g_mutex_clear(&server->lock);
}

static void request_free(Request *request)
{
    g_atomic_rc_box_release_full(request->connection->server, server_clear);
    g_byte_array_unref(request->body);
    g_free(request->method);
    g_free(request);
}

static void stream_free(gpointer data)
{
    Stream *stream = data;
    g_clear_pointer(&stream->arriving, request_free);
    g_bytes_unref(stream->reply);
    g_free(stream);
}

static Stream *find(const Connection *connection, int id)
{
    return g_hash_table_lookup(connection->streams, GINT_TO_POINTER(id));
}

static void open_stream(Connection *connection, int id, const char *method)
{
    g_atomic_rc_box_acquire(connection->server);
    Stream *stream = g_new0(Stream, 1);
    stream->arriving = g_new(Request, 1);
    *stream->arriving = (Request){connection, id, g_strdup(method), g_byte_array_new()};
    g_hash_table_insert(connection->streams, GINT_TO_POINTER(id), stream);
}

static int on_header(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame,
                     const uint8_t *name, G_GNUC_UNUSED size_t name_size, const uint8_t *value,
                     G_GNUC_UNUSED size_t value_size, G_GNUC_UNUSED uint8_t flags, void *connection)
{
    if (g_str_equal(name, ":path"))
        open_stream(connection, frame->hd.stream_id, (const char *)value);
    return 0;
}

/* A message past the limit is cut short, and so refused as malformed. */
static int on_data(G_GNUC_UNUSED nghttp2_session *session, G_GNUC_UNUSED uint8_t flags, int32_t id,
                   const uint8_t *data, size_t size, void *connection)
{
    const Stream *stream = find(connection, id);
    if (stream && stream->arriving && stream->arriving->body->len <= FRAME_MAX_SIZE)
        g_byte_array_append(stream->arriving->body, data, size);
    return 0;
}

static int on_frame(G_GNUC_UNUSED nghttp2_session *session, const nghttp2_frame *frame, void *data)
{
    const Connection *connection = data;
    Stream *stream = find(connection, frame->hd.stream_id);
    if (stream && stream->arriving && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM))
        g_thread_pool_push(connection->server->dispatcher, g_steal_pointer(&stream->arriving),
                           NULL);
    return 0;
}

static int on_stream_close(G_GNUC_UNUSED nghttp2_session *session, int32_t id,
                           G_GNUC_UNUSED uint32_t code, void *connection)
{
    g_hash_table_remove(((Connection *)connection)->streams, GINT_TO_POINTER(id));
    return 0;
}

static void on_closed(gpointer connection)
{
    g_hash_table_remove_all(((Connection *)connection)->streams);
}

static void on_accept(GSocket *socket, gpointer data)
{
    Server *server = data;
    Connection *connection = g_new0(Connection, 1);
    connection->server = server;
    connection->streams = g_hash_table_new_full(NULL, NULL, NULL, stream_free);
    connection->session = transport_session_new(
        nghttp2_session_server_new, &(Receiver){on_header, on_data, on_frame, on_stream_close},
        connection);

    g_mutex_lock(&server->lock);
    connection->transport =
        transport_new(socket, connection->session, &server->lock, on_closed, connection);
    g_ptr_array_add(server->connections, connection);
    g_mutex_unlock(&server->lock);
}

static void connection_free(gpointer connection)
{
    g_hash_table_unref(((Connection *)connection)->streams);
    g_free(connection);
}

Server *server_new(Reach reach, RequestFunc on_request, gpointer data, GError **error)
{
    g_autoptr(Server) server = g_atomic_rc_box_new0(Server);
    g_mutex_init(&server->lock);
    server->connections = g_ptr_array_new_with_free_func(connection_free);
    server->dispatcher = g_thread_pool_new((GFunc)on_request, data, 1, FALSE, NULL);
    server->listener = listener_new(reach, on_accept, server, error);
    return server->listener ? g_steal_pointer(&server) : NULL;
}

void server_free(Server *server)
{
    g_clear_pointer(&server->listener, listener_free);
    for (guint i = 0; i < server->connections->len; i++)
        transport_free(((Connection *)server->connections->pdata[i])->transport);
    g_thread_pool_free(server->dispatcher, FALSE, TRUE);
    g_atomic_rc_box_release_full(server, server_clear);
}

const char *server_address(const Server *server)
{
    return listener_address(server->listener);
}

const char *request_method(const Request *request)
{
    return request->method;
}

gpointer request_unpack(Request *request, const ProtobufCMessageDescriptor *descriptor)
{
    g_autoptr(GError) error = NULL;
    gpointer message = frame_unpack(request->body, descriptor, &error);
    if (!message)
        request_fail(request, STATUS_INVALID_ARGUMENT, "%s", error->message);
    return message;
}

static ssize_t read_reply(nghttp2_session *session, int32_t id, uint8_t *buffer, size_t room,
                          uint32_t *flags, G_GNUC_UNUSED nghttp2_data_source *source,
                          void *connection)
{
    Stream *stream = find(connection, id);
    if (!stream)
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    ssize_t size = transport_copy_body(stream->reply, &stream->sent, buffer, room, flags);
    if (*flags & NGHTTP2_DATA_FLAG_EOF) {
        *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
        nghttp2_nv status = transport_header("grpc-status", "0");
        nghttp2_submit_trailer(session, id, &status, 1);
    }
    return size;
}

/* A failure has no `reply`, and its status goes with the headers. */
static void respond(Request *request, GBytes *reply, const char *status, const char *message)
{
    const nghttp2_nv headers[] = {
        transport_header(":status", "200"),
        transport_header("content-type", "application/grpc"),
        transport_header("grpc-status", status),
        transport_header("grpc-message", message),
    };
    nghttp2_data_provider body = {.read_callback = read_reply};
    Connection *connection = request->connection;

    g_mutex_lock(&connection->server->lock);
    Stream *stream = find(connection, request->stream);
    if (stream) {
        stream->reply = reply ? g_bytes_ref(reply) : NULL;
        nghttp2_submit_response(connection->session, request->stream, headers,
                                reply ? 2 : G_N_ELEMENTS(headers), reply ? &body : NULL);
        transport_flush(connection->transport);
    }
    g_mutex_unlock(&connection->server->lock);
    request_free(request);
}

void request_reply(Request *request, const ProtobufCMessage *reply)
{
    g_autoptr(GBytes) frame = frame_pack(reply);
    respond(request, frame, "", "");
}

void request_fail(Request *request, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *cut = g_utf8_make_valid(message, MIN(strlen(message), MAX_STATUS_MESSAGE));
    g_autofree char *escaped = g_uri_escape_string(cut, NULL, FALSE);
    g_autofree char *code = g_strdup_printf("%d", status);
    respond(request, NULL, code, escaped);
}

void request_decline(Request *request)
{
    request_fail(request, STATUS_UNIMPLEMENTED, "belay does not support %s", request->method);
}
