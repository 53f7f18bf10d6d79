#include "provider/install/digest.h"

#include "base/error.h"
#include "provider/plugin/cache.h"

#include <openssl/evp.h>

char *digest_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    /* Several times faster than GChecksum. */
    guint8 hash[EVP_MAX_MD_SIZE];
    guint size = 0;
    if (!EVP_Digest(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), hash, &size,
                    EVP_sha256(), NULL)) {
        fail(error, "cannot hash %s", path);
        return NULL;
    }
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", hash[i]);
    return g_string_free(text, FALSE);
}

char *digest_program(const char *path, GError **error)
{
    g_auto(SchemaCache) cache = {0};
    if (!schema_cache_init(&cache, path, error))
        return NULL;
    g_autofree char *schema_file = cache.file;
    cache.file = g_strconcat(schema_file, ".sha256", NULL);
    g_autoptr(GVariant) known = schema_cache_load(&cache, G_VARIANT_TYPE_STRING);
    if (known)
        return g_variant_dup_string(known, NULL);

    char *digest = digest_file(path, error);
    if (digest) {
        g_autoptr(GVariant) content = g_variant_ref_sink(g_variant_new_string(digest));
        schema_cache_save(&cache, content);
    }
    return digest;
}
