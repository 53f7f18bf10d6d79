#include "rpc/listener.h"

#include "base/error.h"
#include "rpc/address.h"
#include "rpc/peer.h"

#include <errno.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

/* Not under TMPDIR, which may be too long for a socket's path. */
#define DIRECTORY_TEMPLATE "/tmp/belay-XXXXXX"

struct Listener {
    GSocket *socket;
    char *address;
    char *directory, *path; /* Of a Unix socket. */
    void (*on_accept)(GSocket *socket, gpointer data);
    gpointer data;
    GCancellable *closing;
    GThread *thread;
};

static gboolean listen_at(Listener *listener, GSocketAddress *address, GError **error)
{
    listener->socket = g_socket_new(g_socket_address_get_family(address), G_SOCKET_TYPE_STREAM,
                                    G_SOCKET_PROTOCOL_DEFAULT, error);
    return listener->socket && g_socket_bind(listener->socket, address, FALSE, error) &&
           g_socket_listen(listener->socket, error);
}

static gboolean listen_on_unix_socket(Listener *listener, GError **error)
{
    g_autofree char *directory = g_strdup(DIRECTORY_TEMPLATE);
    if (!g_mkdtemp(directory))
        return fail(error, "%s: %s", DIRECTORY_TEMPLATE, g_strerror(errno));
    listener->path = g_build_filename(directory, "rpc", NULL);
    listener->directory = g_steal_pointer(&directory);
    listener->address = g_strconcat(ADDRESS_UNIX_PREFIX, listener->path, NULL);
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(listener->path);
    return listen_at(listener, address, error);
}

static gboolean listen_on_loopback(Listener *listener, GError **error)
{
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    if (!listen_at(listener, any_port, error))
        return FALSE;
    /* Accepted sockets inherit this. */
    g_socket_set_option(listener->socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(listener->socket, error);
    if (bound)
        listener->address = g_socket_connectable_to_string(G_SOCKET_CONNECTABLE(bound));
    return bound != NULL;
}

static gpointer accept_all(gpointer data)
{
    Listener *listener = data;
    for (GSocket *socket; (socket = g_socket_accept(listener->socket, listener->closing, NULL));) {
        if (listener->path || peer_is_user(socket, geteuid()))
            listener->on_accept(socket, listener->data);
        else
            g_object_unref(socket);
    }
    /* After a failure to accept, peers must be refused rather than left waiting. */
    g_socket_close(listener->socket, NULL);
    return NULL;
}

Listener *listener_new(Reach reach, void (*on_accept)(GSocket *socket, gpointer data),
                       gpointer data, GError **error)
{
    g_autoptr(Listener) listener = g_new(Listener, 1);
    *listener = (Listener){.on_accept = on_accept, .data = data, .closing = g_cancellable_new()};
    if (!(reach == REACH_UNIX ? listen_on_unix_socket : listen_on_loopback)(listener, error)) {
        g_prefix_error(error, "cannot open a local socket: ");
        return NULL;
    }
    listener->thread = g_thread_new("accept", accept_all, listener);
    return g_steal_pointer(&listener);
}

void listener_free(Listener *listener)
{
    g_cancellable_cancel(listener->closing);
    g_clear_pointer(&listener->thread, g_thread_join);
    g_clear_object(&listener->socket);
    g_object_unref(listener->closing);
    if (listener->directory) {
        g_unlink(listener->path);
        g_rmdir(listener->directory);
    }
    g_free(listener->directory);
    g_free(listener->path);
    g_free(listener->address);
    g_free(listener);
}

const char *listener_address(const Listener *listener)
{
    return listener->address;
}
