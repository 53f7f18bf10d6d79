/* SHA-256 of files, in hexadecimal. */
#pragma once

#include <glib.h>

char *digest_file(const char *path, GError **error);
/* The same, remembered for as long as the file is unchanged: a plugin may be a gigabyte. */
char *digest_program(const char *path, GError **error);
