/* belay:local:File */
#include "base/error.h"
#include "provider/builtin/mode.h"
#include "provider/builtin/publish.h"
#include "provider/builtin/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <unistd.h>

/* Drifted content longer than this, and than what was written, is only measured. */
#define MAX_LIVE_CONTENT ((gsize)4 << 20)
#define SECRET_MODE (S_IRUSR | S_IWUSR)

static const char *content_text(const BuiltinJob *job)
{
    const char *text = value_string(job_input(job, "content"));
    return text ? text : "";
}

static gboolean has_secret_content(const BuiltinJob *job)
{
    return value_is_secret(job_input(job, "content"));
}

static Value *predict_sha256(const BuiltinJob *job)
{
    if (job_keeps(job, "content") && job_old_output(job, "sha256"))
        return secret_if(has_secret_content(job), value_ref(job_old_output(job, "sha256")));
    if (value_has_unknown(job_input(job, "content")))
        return secret_if(has_secret_content(job), value_new_unknown());
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content_text(job), -1);
    return secret_if(has_secret_content(job), value_new_string(hash));
}

/* The same text, now marked as secret, must no longer be readable by all. */
static gboolean turns_secret(const BuiltinJob *job)
{
    return has_secret_content(job) && !value_is_secret(job_old_input(job, "content")) &&
           value_is_unset(job_input(job, "mode"));
}

typedef struct {
    GString *start; /* The content, up to a limit. */
    gsize size;
    GChecksum *checksum;
} Scan;

static gboolean scan_stream(const BuiltinJob *job, GInputStream *stream, Scan *scan, GError **error)
{
    gsize limit = MAX(MAX_LIVE_CONTENT, strlen(content_text(job)));
    char chunk[1 << 16];
    gssize length;
    while ((length = g_input_stream_read(stream, chunk, sizeof chunk, job->call->cancellable,
                                         error)) > 0) {
        g_checksum_update(scan->checksum, (const guchar *)chunk, length);
        scan->size += length;
        if (scan->size <= limit)
            g_string_append_len(scan->start, chunk, length);
    }
    return length == 0;
}

/* What cannot be shown is described by a map, which no plan can mistake for text to write. */
static Value *scanned_content(const Scan *scan)
{
    const GString *text = scan->start;
    if (text->len == scan->size && g_utf8_validate_len(text->str, text->len, NULL))
        return value_new_string_len(text->str, text->len);
    Value *summary = value_new_map();
    value_map_take(summary, "bytes", value_new_int((gint64)scan->size));
    value_map_take(summary, "sha256", value_new_string(g_checksum_get_string(scan->checksum)));
    return summary;
}

/* A mode that shuts out the owner must not stop the plan that would repair it. */
static gboolean assume_unchanged(const BuiltinJob *job, Object *object)
{
    g_autofree char *shown = tree_show(job);
    job_warn(job, "%s may not be read, so its content was not checked", shown);
    value_map_take(object->outputs, "sha256", predict_sha256(job));
    return TRUE;
}

static gboolean read_file(const BuiltinJob *job, Object *object, GError **error)
{
    if (!tree_read(job, S_IFREG, object, error))
        return FALSE;
    if (!object->id)
        return TRUE;
    g_autofree char *path = tree_locate(job->site, object->inputs);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 && errno == EACCES && !job_imports(job))
        return assume_unchanged(job, object);
    if (fd < 0)
        return tree_fail(job, "read", error);

    g_autoptr(GInputStream) stream = g_unix_input_stream_new(fd, TRUE);
    g_autoptr(GString) start = g_string_new(NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    Scan scan = {.start = start, .checksum = checksum};
    if (!scan_stream(job, stream, &scan, error))
        return FALSE;

    gboolean secret = has_secret_content(job);
    if (scan.size > 0 || !value_is_unset(job_input(job, "content")))
        value_map_take(object->inputs, "content", secret_if(secret, scanned_content(&scan)));
    value_map_take(object->outputs, "sha256",
                   secret_if(secret, value_new_string(g_checksum_get_string(checksum))));
    return TRUE;
}

static mode_t choose_mode(const BuiltinJob *job, const struct stat *owned)
{
    mode_t kept = owned ? owned->st_mode & ALLPERMS : MODE_FROM_UMASK;
    return mode_or(job_input(job, "mode"), has_secret_content(job) ? SECRET_MODE : kept);
}

/* `owned` is the resource's own file, or NULL if it has none. */
static gboolean write_file(const BuiltinJob *job, const char *path, const struct stat *owned,
                           GError **error)
{
    mode_t mode = choose_mode(job, owned);
    if (owned && job_keeps(job, "content"))
        return chmod(path, mode) == 0 || tree_fail(job, "set the mode of", error);

    g_autofree char *shown = tree_show(job);
    if (value_kind(job_input(job, "content")) == VALUE_MAP)
        return fail(error, "%s is gone, and its content was not text that belay keeps", shown);
    if (!tree_make_parents(job, path, error))
        return FALSE;
    if (publish_file(path, content_text(job), mode, owned))
        return TRUE;
    if (errno != EEXIST)
        return tree_fail(job, "write", error);
    return fail(error,
                "%s already exists, and this resource does not own it; move it away, or take it "
                "over with the `import` option",
                shown);
}

static gboolean apply_file(const BuiltinJob *job, Object *object, GError **error)
{
    if (!job->old)
        tree_identify(job->site, object);
    value_map_take(object->outputs, "sha256", predict_sha256(job));

    g_autofree char *path = tree_locate(job->site, job->inputs);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->site->tree_lock);
    struct stat status = {0};
    if (job->old && !tree_find(job, path, S_IFREG, &status, error))
        return FALSE;
    return write_file(job, path, status.st_mode ? &status : NULL, error);
}

static gboolean delete_file(const BuiltinJob *job, GError **error)
{
    g_autofree char *path = tree_locate(job->site, job->inputs);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->site->tree_lock);
    struct stat status;
    if (!tree_find(job, path, S_IFREG, &status, error))
        return FALSE;
    if (status.st_mode && unlink(path) != 0)
        return tree_fail(job, "delete", error);
    publish_clean_up(path);
    tree_prune_parents(path);
    return TRUE;
}

const BuiltinType file_type = {
    .token = "belay:local:File",
    .inputs =
        {
            {.name = "path", .kind = INPUT_PATH, .required = TRUE, .replaces = TRUE},
            {.name = "content", .kind = INPUT_TEXT},
            {.name = "mode", .kind = INPUT_MODE},
        },
    .computed = "sha256",
    .predict = predict_sha256,
    .is_stale = turns_secret,
    .read = read_file,
    .apply = apply_file,
    .delete = delete_file,
};
