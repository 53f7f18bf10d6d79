#pragma once

#include <glib.h>

/* For a message, or a file that others read: without its user, password and query, any of which may
 * be a secret. */
char *url_shown(const char *url);

/* Whether its host is this machine. */
gboolean url_is_loopback(const char *url);
