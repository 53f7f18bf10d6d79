/* Moves an HTTP/2 session's bytes over a socket, for a client or a server.
 *
 * A thread of its own reads. Any thread writes, so a request does not wait for a thread switch. */
#pragma once

#include <gio/gio.h>
#include <nghttp2/nghttp2.h>

typedef struct Transport Transport;

/* Takes `socket` and `session`. `lock` guards the session, and is held during its callbacks and
 * during `on_closed`, which is called once, when the connection ends. */
Transport *transport_new(GSocket *socket, nghttp2_session *session, GMutex *lock,
                         void (*on_closed)(gpointer data), gpointer data);
/* Without the lock. */
void transport_free(Transport *transport);

/* Sends what has been submitted to the session. With the lock; does not block. */
void transport_flush(Transport *transport);
