#include "program/yaml/file_functions.h"

#include "base/error.h"
#include "base/value_json.h"
#include "config/file.h"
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
                          const char *hash)
{
    Value *special = value_new_map();
    value_map_take(special, SIGNATURE_KEY, value_new_string(signature));
    value_map_take(special, key, value_ref(content));
    value_map_take(special, "hash", hash ? value_new_string(hash) : NULL);
    return special;
}

static Value *special_from_path(const char *signature, const Value *path,
                                const FileContext *context, GError **error)
{
    g_autofree char *whole = resolve(path, context);
    g_autofree char *hash = path_digest(whole, error);
    if (hash && context->files)
        source_files_add(context->files, whole, hash);
    return hash ? special_new(signature, "path", path, hash) : NULL;
}

Value *fn_string_asset(const Value *text, G_GNUC_UNUSED const FileContext *context,
                       G_GNUC_UNUSED GError **error)
{
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, value_string(text), -1);
    return special_new(SIGNATURE_ASSET, "text", text, hash);
}

Value *fn_file_asset(const Value *path, const FileContext *context, GError **error)
{
    g_autofree char *whole = resolve(path, context);
    if (!g_file_test(whole, G_FILE_TEST_IS_DIR))
        return special_from_path(SIGNATURE_ASSET, path, context, error);
    fail(error, "%s is a directory; use fn::fileArchive", whole);
    return NULL;
}

Value *fn_remote_asset(const Value *uri, G_GNUC_UNUSED const FileContext *context,
                       G_GNUC_UNUSED GError **error)
{
    return special_new(SIGNATURE_ASSET, "uri", uri, NULL);
}

Value *fn_file_archive(const Value *path, const FileContext *context, GError **error)
{
    return special_from_path(SIGNATURE_ARCHIVE, path, context, error);
}

Value *fn_remote_archive(const Value *uri, G_GNUC_UNUSED const FileContext *context,
                         G_GNUC_UNUSED GError **error)
{
    return special_new(SIGNATURE_ARCHIVE, "uri", uri, NULL);
}

Value *fn_asset_archive(const Value *assets, G_GNUC_UNUSED const FileContext *context,
                        GError **error)
{
    for (guint i = 0; i < value_count(assets); i++) {
        const Value *item = value_at(assets, i);
        if (!special_is(item, SIGNATURE_ASSET) && !special_is(item, SIGNATURE_ARCHIVE)) {
            fail(error, "\"%s\" must be an asset or an archive", value_key_at(assets, i));
            return NULL;
        }
    }
    g_autofree char *listing = value_dump(assets);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, listing, -1);
    return special_new(SIGNATURE_ARCHIVE, "assets", assets, hash);
}
