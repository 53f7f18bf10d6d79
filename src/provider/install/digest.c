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

static GVariant *learn_digest(gpointer path, G_GNUC_UNUSED GCancellable *cancellable,
                              GError **error)
{
    g_autofree char *digest = digest_file(path, error);
    return digest ? g_variant_ref_sink(g_variant_new_string(digest)) : NULL;
}

char *digest_program(const char *path, GError **error)
{
    static const CacheTopic topic = {".sha256", "s", learn_digest};
    g_autoptr(GVariant) digest = cache_recall(path, &topic, (gpointer)path, NULL, error);
    return digest ? g_variant_dup_string(digest, NULL) : NULL;
}
