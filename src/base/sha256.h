#pragma once

#include <glib.h>

/* In hexadecimal. Many times faster than GChecksum, which tells on whole files. */
char *sha256_of(GBytes *content);
