/* Who is at the other end of a loopback connection, which any user of the machine can open. */
#pragma once

#include <gio/gio.h>

/* Whether `user` owns the other end of an accepted IPv4 connection, and has not closed it. */
gboolean peer_is_user(GSocket *socket, uid_t user);
