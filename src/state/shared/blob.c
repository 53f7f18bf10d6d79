#include "state/shared/blob.h"

#include "base/error.h"
#include "base/intern.h"
#include "state/deployment.h"

enum {
    MAX_SIZE = 1 << 30,
    BLOCK_SIZE = 1 << 16,
};

static gboolean begins_with(GBytes *content, const char *magic)
{
    return g_bytes_get_size(content) >= strlen(magic) &&
           memcmp(g_bytes_get_data(content, NULL), magic, strlen(magic)) == 0;
}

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
    if (begins_with(content, "\x28\xB5\x2F\xFD")) {
        fail(error, "belay does not read zstd; with PULUMI_DIY_BACKEND_ZSTD unset, "
                    "`pulumi stack export | pulumi stack import` writes the state anew");
        return NULL;
    }
    if (!begins_with(content, "\x1F\x8B"))
        return g_bytes_ref(content);
    g_autoptr(GZlibDecompressor) gunzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
    return convert(content, gunzip, error);
}

json_t *blob_parse(const char *key, GBytes *content, GError **error)
{
    g_autoptr(GBytes) plain = decompress(content, error);
    json_t *json = plain ? deployment_parse(plain, error) : NULL;
    if (!json)
        g_prefix_error(error, "%s: ", key);
    return json;
}

json_t *blob_get(Bucket *bucket, const char *key, GError **error)
{
    g_autoptr(GBytes) content = bucket_get(bucket, key, error);
    return content ? blob_parse(key, content, error) : NULL;
}

GBytes *blob_format(const char *key, const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    g_autoptr(GBytes) plain = g_bytes_new_take(text, strlen(text));
    if (!g_str_has_suffix(key, ".gz"))
        return g_steal_pointer(&plain);
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    return convert(plain, gzip, NULL);
}

gboolean blob_put(Bucket *bucket, const char *key, const json_t *json, const char *version,
                  GError **error)
{
    g_autoptr(GBytes) content = blob_format(key, json);
    return bucket_put(bucket, key, content, version, error);
}

gboolean blob_is_named(const char *key, const char *suffix)
{
    const char *found = g_strrstr(key, suffix);
    return found &&
           g_strv_contains((const char *const[]){"", ".gz", ".zst", NULL}, found + strlen(suffix));
}

const char *blob_text(const json_t *object, const char *field)
{
    return intern(json_string_value(json_object_get(object, field)));
}

gint64 blob_int(const json_t *object, const char *field)
{
    return json_integer_value(json_object_get(object, field));
}

json_t *blob_now(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *text = g_date_time_format_iso8601(now);
    return json_string(text);
}
