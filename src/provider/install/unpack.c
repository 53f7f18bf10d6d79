#include "provider/install/unpack.h"

#include "base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK = 1 << 16,
};

/* libarchive is loaded on first use. Linking it would load a dozen libraries into every run. Each
 * of these is the function archive_NAME. */
/* clang-format off */
#define LIBARCHIVE_FUNCTIONS(X) \
    X(read_new) X(read_free) X(read_open_filename) X(read_next_header) X(read_data) \
    X(read_support_filter_gzip) X(read_support_format_tar) X(read_support_format_zip) \
    X(entry_pathname) X(entry_hardlink) X(entry_mode) X(entry_size) X(error_string)
/* clang-format on */
#define DECLARE(name) __typeof__(archive_##name) *(name);
#define FIND(name) .name = dlsym(handle, "archive_" #name),

typedef struct {
    LIBARCHIVE_FUNCTIONS(DECLARE)
} Libarchive;

typedef struct {
    const Libarchive *library;
    struct archive *reader;
    const char *folder, *program;
    GCancellable *cancellable;
    gint64 room; /* In bytes. */
    gboolean has_program;
} Unpacking;

static gboolean fail_to_read(const Unpacking *job, GError **error)
{
    const char *cause = job->library->error_string(job->reader);
    return fail(error, "the archive is damaged: %s", cause ? cause : "it ends early");
}

static gboolean fail_to_write(const char *path, GError **error)
{
    return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static gboolean check_room(const Unpacking *job, gint64 size, GError **error)
{
    return size <= job->room ||
           fail(error, "the archive holds more than %d MiB", UNPACK_MAX_MEBIBYTES);
}

/* The size in an entry's header may be a lie, so the bytes are counted as they come. */
static gboolean copy_content(Unpacking *job, FILE *file, const char *path, GError **error)
{
    g_autofree char *block = g_malloc(BLOCK);
    for (la_ssize_t size; (size = job->library->read_data(job->reader, block, BLOCK)) != 0;) {
        if (size < 0)
            return fail_to_read(job, error);
        if (!check_room(job, size, error) ||
            g_cancellable_set_error_if_cancelled(job->cancellable, error))
            return FALSE;
        job->room -= size;
        if (fwrite(block, 1, size, file) != (size_t)size)
            return fail_to_write(path, error);
    }
    return (fflush(file) == 0 && fsync(fileno(file)) == 0) || fail_to_write(path, error);
}

static gboolean write_file(Unpacking *job, const char *path, mode_t mode, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    gboolean is_program = g_str_equal(parent, job->folder) &&
                          g_str_has_prefix(path + strlen(parent) + 1, job->program);
    job->has_program |= is_program;
    if (g_mkdir_with_parents(parent, 0755) != 0)
        return fail_to_write(parent, error);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                  is_program || (mode & S_IXUSR) ? 0755 : 0644);
    if (fd < 0)
        return fail_to_write(path, error);
    FILE *file = fdopen(fd, "w");
    gboolean ok = copy_content(job, file, path, error);
    fclose(file);
    return ok;
}

static gboolean stays_inside(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    return !g_path_is_absolute(name) && !g_strv_contains((const char *const *)parts, "..");
}

static gboolean write_entry(Unpacking *job, struct archive_entry *entry, GError **error)
{
    const char *name = job->library->entry_pathname(entry);
    mode_t mode = job->library->entry_mode(entry);
    if (!name)
        return fail_to_read(job, error);
    if (!stays_inside(name))
        return fail(error, "the archive's entry \"%s\" is outside its folder", name);
    if (job->library->entry_hardlink(entry) || !(S_ISREG(mode) || S_ISDIR(mode)))
        return fail(error, "the archive's entry \"%s\" is neither a file nor a folder", name);

    g_autofree char *path = g_canonicalize_filename(name, job->folder);
    if (S_ISDIR(mode))
        return g_mkdir_with_parents(path, 0755) == 0 || fail_to_write(path, error);
    return check_room(job, job->library->entry_size(entry), error) &&
           write_file(job, path, mode, error);
}

static gboolean write_entries(Unpacking *job, GError **error)
{
    struct archive_entry *entry = NULL;
    for (guint count = 0; count <= UNPACK_MAX_ENTRIES; count++) {
        int status = job->library->read_next_header(job->reader, &entry);
        if (status == ARCHIVE_EOF)
            return job->has_program || fail(error, "the archive has no %s", job->program);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_to_read(job, error);
        if (!write_entry(job, entry, error))
            return FALSE;
    }
    return fail(error, "the archive has more than %d entries", UNPACK_MAX_ENTRIES);
}

gboolean unpack(const char *archive, const char *folder, const char *program,
                GCancellable *cancellable, GError **error)
{
    void *handle = dlopen("libarchive.so.13", RTLD_LAZY);
    if (!handle)
        return fail(error, "cannot load libarchive (the Debian package libarchive13): %s",
                    dlerror());
    const Libarchive *library = &(Libarchive){LIBARCHIVE_FUNCTIONS(FIND)};
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    Unpacking job = {
        .library = library,
        .reader = library->read_new(),
        .folder = root,
        .program = program,
        .cancellable = cancellable,
        .room = (gint64)UNPACK_MAX_MEBIBYTES << 20,
    };
    library->read_support_format_zip(job.reader);
    library->read_support_format_tar(job.reader);
    library->read_support_filter_gzip(job.reader);
    gboolean ok = library->read_open_filename(job.reader, archive, BLOCK) == ARCHIVE_OK
                      ? write_entries(&job, error)
                      : fail_to_read(&job, error);
    library->read_free(job.reader);
    return ok;
}
