#include "program/yaml/file_functions.h"

#include "base/error.h"
#include "base/file.h"
#include "resource/special.h"

#define SHA256_BYTES 32

Value *text_from_bytes(const char *bytes, gsize size, GError **error)
{
    if (size == 0 || g_utf8_validate_len(bytes, size, NULL))
        return value_new_string_len(size ? bytes : "", size);
    fail(error, "the result is not UTF-8 text; keep binary data in base64, as fn::filebase64 does");
    return NULL;
}

static char *resolve(const Value *path, const FileContext *context)
{
    return g_canonicalize_filename(value_string(path), context->directory);
}

static GBytes *read_source(const Value *path, const FileContext *context, GError **error)
{
    g_autofree char *whole = resolve(path, context);
    GBytes *content = file_read(whole, error);
    if (content && context->files)
        source_files_add_content(context->files, whole, content);
    return content;
}

static Value *base64_of(gconstpointer bytes, gsize size)
{
    g_autofree char *encoded = g_base64_encode(bytes, size);
    return value_new_string(encoded);
}

Value *fn_read_file(const Value *path, const FileContext *context, GError **error)
{
    g_autoptr(GBytes) content = read_source(path, context, error);
    return content
               ? text_from_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content), error)
               : NULL;
}

Value *fn_file_base64(const Value *path, const FileContext *context, GError **error)
{
    g_autoptr(GBytes) content = read_source(path, context, error);
    return content ? base64_of(g_bytes_get_data(content, NULL), g_bytes_get_size(content)) : NULL;
}

Value *fn_file_base64_sha256(const Value *path, const FileContext *context, GError **error)
{
    g_autoptr(GBytes) content = read_source(path, context, error);
    if (!content)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content));
    guint8 digest[SHA256_BYTES];
    gsize size = sizeof digest;
    g_checksum_get_digest(checksum, digest, &size);
    return base64_of(digest, size);
}

static Value *special_new(const char *signature, const char *key, const Value *content,
                          const FileContext *context, GError **error)
{
    g_autoptr(Value) special = value_new_map();
    value_map_take(special, SIGNATURE_KEY, value_new_string(signature));
    value_map_take(special, key, value_ref(content));
    return assets_hash(special, context, error);
}

Value *fn_string_asset(const Value *text, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ASSET, "text", text, context, error);
}

Value *fn_file_asset(const Value *path, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ASSET, "path", path, context, error);
}

Value *fn_remote_asset(const Value *uri, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ASSET, "uri", uri, context, error);
}

Value *fn_file_archive(const Value *path, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ARCHIVE, "path", path, context, error);
}

Value *fn_remote_archive(const Value *uri, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ARCHIVE, "uri", uri, context, error);
}

Value *fn_asset_archive(const Value *assets, const FileContext *context, GError **error)
{
    return special_new(SIGNATURE_ARCHIVE, "assets", assets, context, error);
}
