/* Moves an HTTP/2 session's bytes over a socket, without ever blocking on it. */
#pragma once

#include <gio/gio.h>
#include <nghttp2/nghttp2.h>

typedef struct Pump Pump;

/* Takes `socket`. `lock` guards the session, and is held during its callbacks. */
Pump *pump_new(GSocket *socket, nghttp2_session *session, GMutex *lock);
void pump_free(Pump *pump);

/* Reads and writes until the connection ends. With the lock, which it releases while it waits. */
void pump_run(Pump *pump);
/* Sends what has been submitted to the session. With the lock, on any thread. */
void pump_flush(Pump *pump);
/* Ends the connection. On any thread. */
void pump_hang_up(Pump *pump);
