#include "program/sources.h"

#include "base/error.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/sha256.h"
#include "base/value_json.h"

/* Symbolic links can make a directory endless. */
#define MAX_DIRECTORY_DEPTH 32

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

static char *digest_at(const char *path, guint depth, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GBytes) content = file_read(path, error);
        return content ? sha256_of(content) : NULL;
    }
    if (depth > MAX_DIRECTORY_DEPTH) {
        fail(error, "%s is more than %d directories deep", path, MAX_DIRECTORY_DEPTH);
        return NULL;
    }
    g_autoptr(GDir) directory = g_dir_open(path, 0, error);
    if (!directory)
        return NULL;

    g_autoptr(Value) digests = value_new_map();
    for (const char *name = NULL; (name = g_dir_read_name(directory));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        g_autofree char *key = g_uri_escape_string(name, NULL, FALSE);
        g_autofree char *digest = digest_at(child, depth + 1, error);
        if (!digest)
            return NULL;
        value_map_take(digests, key, value_new_string(digest));
    }
    return value_digest(digests);
}

char *path_digest(const char *path, GError **error)
{
    return digest_at(path, 0, error);
}
