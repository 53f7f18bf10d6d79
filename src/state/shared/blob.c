#include "state/shared/blob.h"

#include "base/error.h"
#include "base/input.h"
#include "base/intern.h"
#include "base/value_text.h"
#include "state/deployment/format.h"

enum {
    MAX_SIZE = 1 << 30,
    BLOCK_SIZE = 1 << 16,
};

const char *const blob_extensions[] = {"", ".gz", ".zst", NULL};

static GBytes *convert(GBytes *content, gpointer converter, GError **error)
{
    g_autoptr(GInputStream) source = g_memory_input_stream_new_from_bytes(content);
    g_autoptr(GInputStream) stream = g_converter_input_stream_new(source, converter);
    g_autoptr(GByteArray) result = g_byte_array_new();
    while (result->len <= MAX_SIZE) {
        guint8 block[BLOCK_SIZE];
        gssize size = g_input_stream_read(stream, block, sizeof block, NULL, error);
        if (size <= 0)
            return size == 0 ? g_byte_array_free_to_bytes(g_steal_pointer(&result)) : NULL;
        g_byte_array_append(result, block, size);
    }
    fail(error, "it is larger than 1 GiB");
    return NULL;
}

/* As in Pulumi, the content tells the compression, whatever the name says. */
static GBytes *decompress(GBytes *content, GError **error)
{
    if (input_starts_with(content, "\x28\xB5\x2F\xFD")) {
        fail(error, "belay does not read zstd; with PULUMI_DIY_BACKEND_ZSTD unset, "
                    "`pulumi stack export | pulumi stack import` writes the state anew");
        return NULL;
    }
    if (!input_starts_with(content, "\x1F\x8B"))
        return g_bytes_ref(content);
    g_autoptr(GZlibDecompressor) gunzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    return convert(content, gunzip, error);
}

Value *blob_parse(const char *key, GBytes *content, GError **error)
{
    g_autoptr(GBytes) plain = decompress(content, error);
    Value *value = plain ? value_from_text(plain, CHECKPOINT_WRAPPING, error) : NULL;
    if (!value)
        g_prefix_error(error, "%s: ", key);
    return value;
}

Value *blob_get(Bucket *bucket, const char *key, GError **error)
{
    g_autoptr(GBytes) content = bucket_get(bucket, key, error);
    return content ? blob_parse(key, content, error) : NULL;
}

GBytes *blob_format(const char *key, const Value *value)
{
    g_autoptr(GBytes) plain = value_to_text(value, TEXT_COMPACT);
    if (!g_str_has_suffix(key, ".gz"))
        return g_steal_pointer(&plain);
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    return convert(plain, gzip, NULL);
}

gboolean blob_put(Bucket *bucket, const char *key, const Value *value, const char *version,
                  GError **error)
{
    g_autoptr(GBytes) content = blob_format(key, value);
    return bucket_put(bucket, key, content, version, error);
}

gboolean blob_is_named(const char *key, const char *suffix)
{
    const char *found = g_strrstr(key, suffix);
    return found && g_strv_contains(blob_extensions, found + strlen(suffix));
}

const char *blob_text(const Value *object, const char *field)
{
    return intern(value_string(value_get(object, field)));
}

gint64 blob_int(const Value *object, const char *field)
{
    return value_int(value_get(object, field));
}

void blob_set_text(Value *object, const char *field, const char *text)
{
    value_map_take(object, field, text ? value_new_string(text) : NULL);
}

void blob_set_int(Value *object, const char *field, gint64 number)
{
    value_map_take(object, field, value_new_int(number));
}
