#include "rpc/transport.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#define CHUNK_SIZE (64 * 1024)

struct Transport {
    GSocket *socket;
    nghttp2_session *session;
    GMutex *lock;
    void (*on_closed)(gpointer data);
    gpointer data;

    GByteArray *unsent;
    GCancellable *wake; /* Tells the thread that there are bytes which the socket would not take. */
    int wake_fd;
    GThread *thread;
};

static gboolean must_retry(void)
{
    return errno == EAGAIN || errno == EINTR;
}

static void hang_up(Transport *transport)
{
    shutdown(g_socket_get_fd(transport->socket), SHUT_RDWR);
}

/* Gathers frames, so that a small request is one write. */
static gboolean gather(Transport *transport)
{
    while (transport->unsent->len < CHUNK_SIZE) {
        const uint8_t *frame;
        ssize_t size = nghttp2_session_mem_send(transport->session, &frame);
        if (size < 0)
            hang_up(transport);
        if (size <= 0)
            break;
        g_byte_array_append(transport->unsent, frame, size);
    }
    return transport->unsent->len > 0;
}

static void write_some(Transport *transport)
{
    GByteArray *unsent = transport->unsent;
    while (gather(transport)) {
        ssize_t size =
            send(g_socket_get_fd(transport->socket), unsent->data, unsent->len, MSG_NOSIGNAL);
        if (size < 0 && !must_retry())
            hang_up(transport);
        if (size < 0)
            return;
        g_byte_array_remove_range(unsent, 0, size);
    }
}

void transport_flush(Transport *transport)
{
    write_some(transport);
    if (transport->unsent->len > 0)
        g_cancellable_cancel(transport->wake);
}

/* Waits for the socket with the lock released. FALSE once the connection has ended. */
static gboolean exchange(Transport *transport)
{
    struct pollfd watched[] = {
        {g_socket_get_fd(transport->socket), POLLIN | (transport->unsent->len ? POLLOUT : 0), 0},
        {transport->wake_fd, POLLIN, 0},
    };
    guint8 chunk[CHUNK_SIZE];

    g_mutex_unlock(transport->lock);
    poll(watched, G_N_ELEMENTS(watched), -1);
    ssize_t size = recv(watched[0].fd, chunk, sizeof chunk, 0);
    gboolean ended = size == 0 || (size < 0 && !must_retry());
    g_mutex_lock(transport->lock);

    if (ended || (size > 0 && nghttp2_session_mem_recv(transport->session, chunk, size) < 0))
        return FALSE;
    if (watched[1].revents)
        g_cancellable_reset(transport->wake);
    write_some(transport);
    return nghttp2_session_want_read(transport->session) ||
           nghttp2_session_want_write(transport->session);
}

static gpointer serve(gpointer data)
{
    Transport *transport = data;
    g_mutex_lock(transport->lock);
    write_some(transport);
    while (exchange(transport))
        continue;
    hang_up(transport);
    transport->on_closed(transport->data);
    g_mutex_unlock(transport->lock);
    return NULL;
}

nghttp2_session *transport_session_new(SessionMaker make, const Receiver *receiver, gpointer data)
{
    nghttp2_session_callbacks *callbacks;
    nghttp2_session *session;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, receiver->on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, receiver->on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, receiver->on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, receiver->on_stream_close);
    make(&session, callbacks, data);
    nghttp2_session_callbacks_del(callbacks);
    return session;
}

Transport *transport_new(GSocket *socket, nghttp2_session *session, GMutex *lock,
                         void (*on_closed)(gpointer data), gpointer data)
{
    /* Flow control would only slow a local peer down. */
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, NGHTTP2_MAX_WINDOW_SIZE},
    };
    nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, settings, G_N_ELEMENTS(settings));
    nghttp2_session_set_local_window_size(session, NGHTTP2_FLAG_NONE, 0, NGHTTP2_MAX_WINDOW_SIZE);

    Transport *transport = g_new0(Transport, 1);
    *transport = (Transport){
        .socket = socket,
        .session = session,
        .lock = lock,
        .on_closed = on_closed,
        .data = data,
        .unsent = g_byte_array_new(),
        .wake = g_cancellable_new(),
    };
    transport->wake_fd = g_cancellable_get_fd(transport->wake);
    transport->thread = g_thread_new("rpc", serve, transport);
    return transport;
}

void transport_free(Transport *transport)
{
    hang_up(transport);
    g_thread_join(transport->thread);
    nghttp2_session_del(transport->session);
    g_cancellable_release_fd(transport->wake);
    g_object_unref(transport->wake);
    g_object_unref(transport->socket);
    g_byte_array_unref(transport->unsent);
    g_free(transport);
}

nghttp2_nv transport_header(const char *name, const char *value)
{
    return (nghttp2_nv){(uint8_t *)name, (uint8_t *)value, strlen(name), strlen(value), 0};
}

ssize_t transport_copy_body(GBytes *body, gsize *sent, uint8_t *buffer, size_t room,
                            uint32_t *flags)
{
    gsize total;
    const guint8 *bytes = g_bytes_get_data(body, &total);
    gsize size = MIN(room, total - *sent);
    memcpy(buffer, bytes + *sent, size);
    *sent += size;
    if (*sent == total)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)size;
}
