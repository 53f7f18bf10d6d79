/* A socket that processes of this user connect to. Other users are refused. */
#pragma once

#include <gio/gio.h>

typedef enum {
    REACH_UNIX,     /* A Unix socket. */
    REACH_LOOPBACK, /* A port, for peers whose gRPC library has no Unix sockets. */
} Reach;

typedef struct Listener Listener;

/* `on_accept` takes each connection, on a thread of the listener's. */
Listener *listener_new(Reach reach, void (*on_accept)(GSocket *socket, gpointer data),
                       gpointer data, GError **error);
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)

/* As in address.h. */
const char *listener_address(const Listener *listener);
