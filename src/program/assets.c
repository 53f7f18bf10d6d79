#include "program/assets.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"
#include "program/tar_hash.h"
#include "resource/special.h"

typedef struct {
    const FileContext *context;
    GError *error; /* The first. */
} Hashing;

static const char *field(const Value *special, const char *key)
{
    const char *text = value_string(value_get(special, key));
    return text && *text ? text : NULL;
}

static char *path_of(const Value *special, const FileContext *context)
{
    const char *path = field(special, "path");
    return path ? g_canonicalize_filename(path, context->directory) : NULL;
}

static gboolean add_file(TarHash *tar, const char *name, const char *path, GError **error)
{
    g_autoptr(GBytes) content = file_read(path, error);
    if (content)
        tar_hash_add(tar, name, g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    return content != NULL;
}

static gboolean add_path(TarHash *tar, const char *name, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_file(tar, name, path, error);
    g_autoptr(GPtrArray) children = archive_members(path, error);
    FOR_EACH (const char, child, children) {
        g_autofree char *child_path = g_build_filename(path, child, NULL);
        g_autofree char *child_name = g_build_filename(name, child, NULL);
        if (!add_path(tar, child_name, child_path, error))
            return FALSE;
    }
    return children != NULL;
}

static gboolean add_member(TarHash *tar, const char *name, const Value *member,
                           const FileContext *context, GError **error)
{
    g_autofree char *path = path_of(member, context);
    if (path)
        return add_path(tar, g_str_equal(name, ".") ? "" : name, path, error);
    if (special_is(member, SIGNATURE_ASSET) || field(member, "uri")) {
        const char *text = field(member, field(member, "uri") ? "uri" : "text");
        tar_hash_add(tar, name, text, text ? strlen(text) : 0);
        return TRUE;
    }
    if (!special_is(member, SIGNATURE_ARCHIVE))
        return fail(error, "\"%s\" must be an asset or an archive", name);

    const Value *assets = value_get(member, "assets");
    for (guint i = 0; value_key_at(assets, i); i++) {
        g_autofree char *inner =
            g_build_filename(g_str_equal(name, ".") ? "" : name, value_key_at(assets, i), NULL);
        if (!add_member(tar, inner, value_at(assets, i), context, error))
            return FALSE;
    }
    return TRUE;
}

static char *hash_of(const Value *special, const FileContext *context, GError **error)
{
    g_autofree char *path = path_of(special, context);
    gboolean is_directory = path && g_file_test(path, G_FILE_TEST_IS_DIR);
    gboolean is_asset = special_is(special, SIGNATURE_ASSET);
    if (is_asset && is_directory) {
        fail(error, "%s is a directory; use a file archive", path);
        return NULL;
    }
    if (is_asset && !path) {
        const char *text = field(special, "text");
        return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ? text : "", -1);
    }

    g_autofree char *digest = path ? path_digest(path, error) : NULL;
    if (digest && context->files)
        source_files_add(context->files, path, digest);
    if (path && !(digest && is_directory))
        return g_steal_pointer(&digest);
    g_autoptr(TarHash) tar = tar_hash_new();
    return add_member(tar, "", special, context, error) ? g_strdup(tar_hash_finish(tar)) : NULL;
}

static Value *with_hash(const Value *value, gpointer data)
{
    Hashing *hashing = data;
    if (!special_is(value, SIGNATURE_ASSET) && !special_is(value, SIGNATURE_ARCHIVE))
        return NULL;
    if (hashing->error || field(value, "hash") || field(value, "uri") || value_has_unknown(value))
        return value_ref(value);

    g_autoptr(Value) hashed = value_copy(value);
    value_map_take(hashed, "assets", value_rewrite(value_get(value, "assets"), with_hash, hashing));
    g_autofree char *hash =
        hashing->error ? NULL : hash_of(value, hashing->context, &hashing->error);
    value_map_take(hashed, "hash", hash ? value_new_string(hash) : NULL);
    return value_is_secret(value) ? value_to_secret(hashed) : value_ref(hashed);
}

Value *assets_hash(const Value *value, const FileContext *context, GError **error)
{
    Hashing hashing = {context, NULL};
    g_autoptr(Value) hashed = value_rewrite(value, with_hash, &hashing);
    if (!hashing.error)
        return g_steal_pointer(&hashed);
    g_propagate_error(error, hashing.error);
    return NULL;
}
