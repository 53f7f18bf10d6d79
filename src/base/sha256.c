#include "base/sha256.h"

#include <openssl/sha.h>

char *sha256_of(GBytes *content)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(content, &size);
    guint8 hash[SHA256_DIGEST_LENGTH];
    if (!SHA256(data, size, hash))
        g_error("OpenSSL has no SHA-256");

    GString *text = g_string_sized_new(2 * sizeof hash);
    for (guint i = 0; i < sizeof hash; i++)
        g_string_append_printf(text, "%02x", hash[i]);
    return g_string_free(text, FALSE);
}
