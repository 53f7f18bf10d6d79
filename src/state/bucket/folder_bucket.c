/* file://. Modes follow the umask, as Pulumi's do, so that a team can share the folder. */
#include "state/bucket/class.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>

/* Pulumi keeps each file's metadata in one with this suffix, and leaves those out of listings. */
#define SIDECAR ".attrs"

typedef struct {
    Bucket base;
    char *root;
} FolderBucket;

static char *path_of(const Bucket *bucket, const char *key)
{
    return g_build_filename(((const FolderBucket *)bucket)->root, key, NULL);
}

static gboolean fail_on(const char *path, GError **error)
{
    int code = errno;
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code), "%s: %s", path, g_strerror(code));
    return FALSE;
}

static char *version_of(const GStatBuf *status)
{
    return g_strdup_printf("%ju-%jd-%jd.%ld", (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                           (intmax_t)status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
}

static GBytes *get(Bucket *bucket, const char *key, GError **error)
{
    g_autofree char *path = path_of(bucket, key);
    g_autoptr(GError) problem = NULL;
    char *content = NULL;
    gsize size = 0;
    if (g_file_get_contents(path, &content, &size, &problem))
        return g_bytes_new_take(content, size);
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_file_error(problem->code),
                        problem->message);
    return NULL;
}

static gboolean sync_parent(const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return fail_on(parent, error);
    gboolean synced = fsync(fd) == 0 || errno == EINVAL || fail_on(parent, error);
    close(fd);
    return synced;
}

static gboolean make_parents(const Bucket *bucket, const char *key, GError **error)
{
    for (const char *slash = strchr(key, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(key, slash - key);
        g_autofree char *path = path_of(bucket, folder);
        gboolean is_new = g_mkdir(path, 0777) == 0;
        if (!is_new && errno != EEXIST)
            return fail_on(path, error);
        if (is_new && !sync_parent(path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_draft(const char *draft, GBytes *content, GError **error)
{
    FILE *file = fopen(draft, "wxe");
    if (!file)
        return fail_on(draft, error);
    gsize size = 0;
    const void *bytes = g_bytes_get_data(content, &size);
    gboolean written =
        (fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && fsync(fileno(file)) == 0) ||
        fail_on(draft, error);
    fclose(file);
    return written;
}

/* A link fails if its name is taken, also on NFS, which has no rename that does. */
static gboolean publish_new(const char *draft, const char *path, GError **error)
{
    if (link(draft, path) == 0)
        return TRUE;
    if (errno == EEXIST)
        return bucket_conflict(error);
    if (errno == EPERM || errno == ENOTSUP || errno == ENOSYS)
        return fail(error, "%s: %s; a file:// backend needs a file system with hard links", path,
                    g_strerror(errno));
    return fail_on(path, error);
}

static gboolean publish(const char *draft, const char *path, const char *version, GError **error)
{
    if (g_strcmp0(version, BUCKET_ABSENT) == 0)
        return publish_new(draft, path, error);
    GStatBuf status;
    g_autofree char *present = g_stat(path, &status) == 0 ? version_of(&status) : NULL;
    if (version && g_strcmp0(present, version) != 0)
        return bucket_conflict(error);
    return g_rename(draft, path) == 0 || fail_on(path, error);
}

static void remove_sidecar(const char *path)
{
    g_autofree char *sidecar = g_strconcat(path, SIDECAR, NULL);
    g_unlink(sidecar);
}

static gboolean put(Bucket *bucket, const char *key, GBytes *content, const char *version,
                    GError **error)
{
    g_autofree char *path = path_of(bucket, key);
    g_autofree char *unique = g_uuid_string_random();
    /* Named as a sidecar, so that neither tool lists it. */
    g_autofree char *draft = g_strconcat(path, ".", unique, SIDECAR, NULL);
    gboolean published = make_parents(bucket, key, error) && write_draft(draft, content, error) &&
                         publish(draft, path, version, error);
    g_unlink(draft);
    if (published)
        remove_sidecar(path);
    return published && sync_parent(path, error);
}

static gboolean remove_keys(Bucket *bucket, const GPtrArray *keys, GError **error)
{
    FOR_EACH (const char, key, keys) {
        g_autofree char *path = path_of(bucket, key);
        if (g_unlink(path) != 0 && errno != ENOENT)
            return fail_on(path, error);
        remove_sidecar(path);
    }
    return TRUE;
}

static gboolean list(Bucket *bucket, const char *prefix, GPtrArray *items, GError **error)
{
    const char *name_prefix = strrchr(prefix, '/') + 1;
    g_autofree char *folder = g_strndup(prefix, name_prefix - prefix);
    g_autofree char *folder_path = path_of(bucket, folder);
    g_autoptr(GDir) directory = g_dir_open(folder_path, 0, NULL);
    if (!directory)
        return errno == ENOENT || fail_on(folder_path, error);
    for (const char *name = NULL; (name = g_dir_read_name(directory));) {
        if (!g_str_has_prefix(name, name_prefix) || g_str_has_suffix(name, SIDECAR))
            continue;
        g_autofree char *path = g_build_filename(folder_path, name, NULL);
        GStatBuf status = {0};
        if (g_stat(path, &status) != 0 && errno != ENOENT)
            return fail_on(path, error);
        gint64 modified = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        if (S_ISREG(status.st_mode))
            g_ptr_array_add(items, bucket_item_new(g_strconcat(folder, name, NULL),
                                                   version_of(&status), modified));
    }
    return TRUE;
}

static void folder_bucket_free(Bucket *bucket)
{
    g_free(((FolderBucket *)bucket)->root);
    g_free(bucket);
}

/* Pulumi's other parameters say how it writes; these two say where the state is. */
static gboolean check_query(const char *query, GError **error)
{
    return !g_regex_match_simple("[?&](prefix|key)=", query, G_REGEX_RAW, 0) ||
           fail(error, "belay does not support \"prefix\" or \"key\" in a file:// URL; give the "
                       "whole path");
}

Bucket *folder_bucket_open(const char *path, const char *relative_to, GError **error)
{
    static const BucketClass class = {get, put, remove_keys, list, folder_bucket_free};
    g_autofree char *escaped = g_strndup(path, strcspn(path, "?"));
    if (!check_query(path + strlen(escaped), error))
        return NULL;
    g_autofree char *plain = g_uri_unescape_string(escaped, NULL);
    if (!plain) {
        fail(error, "a %% in a file:// URL must be written %%25");
        return NULL;
    }
    g_autofree char *start = g_canonicalize_filename(relative_to, NULL);
    g_autofree char *expanded =
        *plain == '~' ? g_build_filename(g_get_home_dir(), plain + 1, NULL) : g_strdup(plain);
    g_autofree char *root = g_canonicalize_filename(expanded, start);
    /* A slip, or a share that is not mounted, must not pass for an empty state. */
    if (!g_file_test(root, G_FILE_TEST_IS_DIR)) {
        fail(error, "the backend's folder %s does not exist; create it to start a new one", root);
        return NULL;
    }
    g_autofree char *location = g_strconcat("file://", root, NULL);
    FolderBucket bucket = {{&class, intern(location)}, g_steal_pointer(&root)};
    return g_memdup2(&bucket, sizeof bucket);
}
