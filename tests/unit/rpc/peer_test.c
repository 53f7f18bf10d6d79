#include "rpc/peer.h"
#include "tests/support/check.h"

#include <unistd.h>

/* Returns the accepted end of a connection to `host`, which names IPv4's loopback. */
static GSocket *connect_by(const char *host, GSocket **out_client)
{
    g_autoptr(GSocket) listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    assert_true(g_socket_bind(listener, any_port, FALSE, NULL) && g_socket_listen(listener, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(listener, NULL);
    g_autoptr(GSocketAddress) target = g_inet_socket_address_new_from_string(
        host, g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    *out_client = g_socket_new(g_socket_address_get_family(target), G_SOCKET_TYPE_STREAM, 0, NULL);
    assert_true(g_socket_connect(*out_client, target, NULL, NULL));
    return g_socket_accept(listener, NULL, NULL);
}

static void check_owner(const char *host)
{
    g_autoptr(GSocket) client = NULL;
    g_autoptr(GSocket) accepted = connect_by(host, &client);
    assert_true(peer_is_user(accepted, geteuid()));
    assert_false(peer_is_user(accepted, geteuid() + 1));
}

TEST(a_connection_belongs_only_to_the_user_who_opened_it)
{
    check_owner("127.0.0.1");
    check_owner("::ffff:127.0.0.1");
}

/* The kernel lists a closed socket as root's. */
TEST(a_connection_that_its_peer_has_closed_belongs_to_nobody)
{
    g_autoptr(GSocket) client = NULL;
    g_autoptr(GSocket) accepted = connect_by("127.0.0.1", &client);
    g_socket_close(client, NULL);
    assert_false(peer_is_user(accepted, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_connection_belongs_only_to_the_user_who_opened_it),
        cmocka_unit_test(a_connection_that_its_peer_has_closed_belongs_to_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
