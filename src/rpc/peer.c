#include "rpc/peer.h"

#include <netinet/in.h>

/* A socket in the kernel's tables: its own end, the far end, established, three counters, and its
 * owner. An IPv6 socket, which Java and .NET use for IPv4 too, has a prefix to each address. */
#define END "(?:[0-9A-F]{24})?%08X:%04X"
#define ROW ": " END " " END " 01 \\S+ \\S+ \\S+ +%u "

static gboolean table_has(const char *path, const char *row)
{
    g_autofree char *table = NULL;
    return g_file_get_contents(path, &table, NULL, NULL) && g_regex_match_simple(row, table, 0, 0);
}

gboolean peer_is_user(GSocket *socket, uid_t user)
{
    struct sockaddr_in ours = {0}, theirs = {0};
    int fd = g_socket_get_fd(socket);
    if (getsockname(fd, (struct sockaddr *)&ours, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(fd, (struct sockaddr *)&theirs, &(socklen_t){sizeof theirs}) != 0)
        return FALSE;
    g_autofree char *row = g_strdup_printf(ROW, theirs.sin_addr.s_addr, ntohs(theirs.sin_port),
                                           ours.sin_addr.s_addr, ntohs(ours.sin_port), user);
    return table_has("/proc/net/tcp", row) || table_has("/proc/net/tcp6", row);
}
