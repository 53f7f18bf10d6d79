/* Where a local gRPC peer listens: "unix:PATH", or a loopback "IP:PORT". */
#pragma once

#include <gio/gio.h>

#define ADDRESS_UNIX_PREFIX "unix:"

/* Calls are not encrypted, so an address on another machine is refused. */
GSocket *address_connect(const char *address, GError **error);
