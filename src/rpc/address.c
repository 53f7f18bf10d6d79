#include "rpc/address.h"

#include "base/error.h"

#include <gio/gunixsocketaddress.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

static GSocketAddress *parse_loopback(const char *text)
{
    g_autoptr(GSocketConnectable) parsed = g_network_address_parse(text, 0, NULL);
    if (!parsed)
        return NULL;
    GNetworkAddress *network = G_NETWORK_ADDRESS(parsed);
    g_autoptr(GInetAddress) ip =
        g_inet_address_new_from_string(g_network_address_get_hostname(network));
    if (!ip || !g_inet_address_get_is_loopback(ip))
        return NULL;
    return g_inet_socket_address_new(ip, g_network_address_get_port(network));
}

GSocket *address_connect(const char *address, GError **error)
{
    gboolean is_unix = g_str_has_prefix(address, ADDRESS_UNIX_PREFIX);
    g_autoptr(GSocketAddress) peer =
        is_unix ? g_unix_socket_address_new(address + strlen(ADDRESS_UNIX_PREFIX))
                : parse_loopback(address);
    if (!peer) {
        fail(error, "%s is neither a Unix socket nor a loopback address", address);
        return NULL;
    }
    g_autoptr(GSocket) socket = g_socket_new(
        g_socket_address_get_family(peer), G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, error);
    if (!socket || !g_socket_connect(socket, peer, NULL, error)) {
        g_prefix_error(error, "%s: ", address);
        return NULL;
    }
    if (!is_unix)
        g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
    return g_steal_pointer(&socket);
}
