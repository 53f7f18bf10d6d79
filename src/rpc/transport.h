/* Moves an HTTP/2 session's bytes over a socket, for a client or a server.
 *
 * A thread of its own reads. Any thread writes, so a request does not wait for a thread switch. */
#pragma once

#include <gio/gio.h>
#include <nghttp2/nghttp2.h>

typedef struct Transport Transport;

typedef struct {
    nghttp2_on_header_callback on_header;
    nghttp2_on_data_chunk_recv_callback on_data;
    nghttp2_on_frame_recv_callback on_frame;
    nghttp2_on_stream_close_callback on_stream_close;
} Receiver;

/* nghttp2_session_client_new or nghttp2_session_server_new. */
typedef int (*SessionMaker)(nghttp2_session **out, const nghttp2_session_callbacks *, void *data);
nghttp2_session *transport_session_new(SessionMaker make, const Receiver *receiver, gpointer data);

/* Takes `socket` and `session`. `lock` guards the session, and is held during its callbacks and
 * during `on_closed`, which is called once, when the connection ends. */
Transport *transport_new(GSocket *socket, nghttp2_session *session, GMutex *lock,
                         void (*on_closed)(gpointer data), gpointer data);
/* Without the lock. */
void transport_free(Transport *transport);

/* Sends what has been submitted to the session. With the lock; does not block. */
void transport_flush(Transport *transport);

nghttp2_nv transport_header(const char *name, const char *value);
/* The work of a data source: copies what fits of `body` after `*sent`, and flags its end. */
ssize_t transport_copy_body(GBytes *body, gsize *sent, uint8_t *buffer, size_t room,
                            uint32_t *flags);
