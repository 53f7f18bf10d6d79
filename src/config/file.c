#include "config/file.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>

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
