#include "base/file.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

static gboolean check_readable(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        int cause = errno;
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot read %s: %s", path,
                    g_strerror(cause));
        return FALSE;
    }
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot read %s: it is not a regular file", path);
    if (status.st_size > (gint64)FILE_MAX_MEBIBYTES << 20)
        return fail(error, "cannot read %s: it is larger than %d MiB", path, FILE_MAX_MEBIBYTES);
    return TRUE;
}

GBytes *file_read(const char *path, GError **error)
{
    char *content = NULL;
    gsize size = 0;
    if (!check_readable(path, error) || !g_file_get_contents(path, &content, &size, error))
        return NULL;
    return g_bytes_new_take(content, size);
}

static gboolean replace(const char *path, GBytes *content, int most_rights, GError **error)
{
    GStatBuf status;
    gboolean exists = g_stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fail(error, "cannot write %s: it is not a regular file", path);
    int mode = (exists ? (int)status.st_mode : 0666) & most_rights;
    /* Newer GLibs give the new file the old one's mode, whatever they are told. */
    if (exists && mode != (int)(status.st_mode & 0777) && g_chmod(path, mode) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));

    g_autofree char *target = realpath(path, NULL);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    return g_file_set_contents_full(target ? target : path, size ? bytes : "", (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    mode, error);
}

gboolean file_replace(const char *path, GBytes *content, GError **error)
{
    return replace(path, content, 0777, error);
}

gboolean file_replace_private(const char *path, GBytes *content, GError **error)
{
    return replace(path, content, 0600, error);
}

/* Closes `fd`. */
static gboolean write_durably(int fd, FileWriter write, gconstpointer data)
{
    FILE *stream = fdopen(fd, "w");
    if (!stream) {
        close(fd);
        return FALSE;
    }
    write(stream, data);
    gboolean written = fflush(stream) == 0 && !ferror(stream) && fsync(fd) == 0;
    return fclose(stream) == 0 && written;
}

gboolean file_stream_private(const char *path, FileWriter write, gconstpointer data, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, "cannot write %s: it is not a regular file", path);
    g_autofree char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    g_autofree char *draft = g_strconcat(target, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (fd >= 0 && write_durably(fd, write, data) && g_rename(draft, target) == 0)
        return TRUE;

    fail(error, "cannot write %s: %s", path, g_strerror(errno));
    if (fd >= 0)
        g_unlink(draft);
    return FALSE;
}

GPtrArray *directory_list(const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, error);
    if (!directory)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(directory));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, text_compare_items);
    return names;
}

const char *directory_relative(const char *directory, const char *path)
{
    gsize length = strlen(directory);
    gboolean is_within = g_str_has_prefix(path, directory) && path[length] == G_DIR_SEPARATOR;
    return is_within ? path + length + 1 : NULL;
}
