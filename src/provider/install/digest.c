#include "provider/install/digest.h"

#include "base/sha256.h"
#include "provider/plugin/cache.h"

char *digest_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return NULL;
    g_autoptr(GBytes) content = g_mapped_file_get_bytes(file);
    return sha256_of(content);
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
