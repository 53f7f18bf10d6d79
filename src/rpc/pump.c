#include "rpc/pump.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#define CHUNK_SIZE (64 * 1024)

struct Pump {
    GSocket *socket;
    nghttp2_session *session;
    GMutex *lock;

    GByteArray *unsent;
    GCancellable *wake; /* Tells pump_run() that there are bytes which the socket would not take. */
    int wake_fd;
};

static gboolean must_retry(void)
{
    return errno == EAGAIN || errno == EINTR;
}

void pump_hang_up(Pump *pump)
{
    shutdown(g_socket_get_fd(pump->socket), SHUT_RDWR);
}

/* Gathers frames, so that a small request is one write. */
static gboolean gather(Pump *pump)
{
    while (pump->unsent->len < CHUNK_SIZE) {
        const uint8_t *frame;
        ssize_t size = nghttp2_session_mem_send(pump->session, &frame);
        if (size < 0)
            pump_hang_up(pump);
        if (size <= 0)
            break;
        g_byte_array_append(pump->unsent, frame, size);
    }
    return pump->unsent->len > 0;
}

static void write_some(Pump *pump)
{
    GByteArray *unsent = pump->unsent;
    while (gather(pump)) {
        ssize_t size = send(g_socket_get_fd(pump->socket), unsent->data, unsent->len, MSG_NOSIGNAL);
        if (size < 0 && !must_retry())
            pump_hang_up(pump);
        if (size < 0)
            return;
        g_byte_array_remove_range(unsent, 0, size);
    }
}

void pump_flush(Pump *pump)
{
    write_some(pump);
    if (pump->unsent->len > 0)
        g_cancellable_cancel(pump->wake);
}

/* Waits for the socket with the lock released. FALSE once the connection has ended. */
static gboolean exchange(Pump *pump)
{
    struct pollfd watched[] = {
        {g_socket_get_fd(pump->socket), POLLIN | (pump->unsent->len ? POLLOUT : 0), 0},
        {pump->wake_fd, POLLIN, 0},
    };
    guint8 chunk[CHUNK_SIZE];

    g_mutex_unlock(pump->lock);
    poll(watched, G_N_ELEMENTS(watched), -1);
    ssize_t size = recv(watched[0].fd, chunk, sizeof chunk, 0);
    gboolean ended = size == 0 || (size < 0 && !must_retry());
    g_mutex_lock(pump->lock);

    if (ended || (size > 0 && nghttp2_session_mem_recv(pump->session, chunk, size) < 0))
        return FALSE;
    if (watched[1].revents)
        g_cancellable_reset(pump->wake);
    write_some(pump);
    return nghttp2_session_want_read(pump->session) || nghttp2_session_want_write(pump->session);
}

void pump_run(Pump *pump)
{
    write_some(pump);
    while (exchange(pump))
        continue;
    pump_hang_up(pump);
}

Pump *pump_new(GSocket *socket, nghttp2_session *session, GMutex *lock)
{
    Pump *pump = g_new(Pump, 1);
    *pump = (Pump){
        .socket = socket,
        .session = session,
        .lock = lock,
        .unsent = g_byte_array_new(),
        .wake = g_cancellable_new(),
    };
    pump->wake_fd = g_cancellable_get_fd(pump->wake);
    return pump;
}

void pump_free(Pump *pump)
{
    g_cancellable_release_fd(pump->wake);
    g_object_unref(pump->wake);
    g_object_unref(pump->socket);
    g_byte_array_unref(pump->unsent);
    g_free(pump);
}
