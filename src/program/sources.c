#include "program/sources.h"

#include "base/each.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/sha256.h"
#include "base/value_json.h"

struct SourceFiles {
    char *directory;
    GHashTable *digests; /* Interned name to digest. */
};

SourceFiles *source_files_new(const char *directory)
{
    SourceFiles *files = g_new(SourceFiles, 1);
    files->directory = g_strdup(directory);
    files->digests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return files;
}

void source_files_free(SourceFiles *files)
{
    if (!files)
        return;
    g_free(files->directory);
    g_hash_table_unref(files->digests);
    g_free(files);
}

/* Names within the project are relative, so that a fingerprint survives a move. */
static gpointer key_of(const SourceFiles *files, const char *name)
{
    const char *relative = directory_relative(files->directory, name);
    return (gpointer)intern(relative ? relative : name);
}

void source_files_add(SourceFiles *files, const char *name, const char *digest)
{
    g_hash_table_insert(files->digests, key_of(files, name), g_strdup(digest));
}

void source_files_remove(SourceFiles *files, const char *name)
{
    g_hash_table_remove(files->digests, key_of(files, name));
}

void source_files_add_content(SourceFiles *files, const char *name, GBytes *content)
{
    g_autofree char *digest = content ? sha256_of(content) : NULL;
    source_files_add(files, name, digest);
}

char *source_files_fingerprint(const SourceFiles *files)
{
    g_autoptr(Value) digests = value_new_map();
    GHashTableIter iterator;
    gpointer name = NULL;
    gpointer digest = NULL;
    g_hash_table_iter_init(&iterator, files->digests);
    while (g_hash_table_iter_next(&iterator, &name, &digest))
        value_map_take(digests, name, digest ? value_new_string(digest) : NULL);
    return value_digest(digests);
}

gboolean source_files_changed(const SourceFiles *files)
{
    GHashTableIter iterator;
    gpointer name = NULL;
    gpointer digest = NULL;
    g_hash_table_iter_init(&iterator, files->digests);
    while (g_hash_table_iter_next(&iterator, &name, &digest)) {
        g_autofree char *path = g_canonicalize_filename(name, files->directory);
        g_autofree char *current = path_digest(path, NULL);
        if (g_strcmp0(current, digest) != 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_left_out(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_str_equal(name, ".pulumi") || g_str_equal(name, ".belay") ||
           (g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_DIR));
}

GPtrArray *archive_members(const char *directory, GError **error)
{
    GPtrArray *names = directory_list(directory, error);
    for (guint i = names ? names->len : 0; i > 0; i--)
        if (is_left_out(directory, names->pdata[i - 1]))
            g_ptr_array_remove_index(names, i - 1);
    return names;
}

char *path_digest(const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GBytes) content = file_read(path, error);
        return content ? sha256_of(content) : NULL;
    }
    g_autoptr(GPtrArray) names = archive_members(path, error);
    g_autoptr(Value) digests = value_new_map();
    FOR_EACH (const char, name, names) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        g_autofree char *key = g_uri_escape_string(name, NULL, FALSE);
        g_autofree char *digest = path_digest(child, error);
        if (!digest)
            return NULL;
        value_map_take(digests, key, value_new_string(digest));
    }
    return names ? value_digest(digests) : NULL;
}
