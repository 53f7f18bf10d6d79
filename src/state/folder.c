#include "state/folder.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gstdio.h>

gboolean private_directory_make(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0700) == 0 ||
           fail(error, "cannot create %s: %s", path, g_strerror(errno));
}

char *folder_path(const char *project_directory, const char *name)
{
    g_autofree char *path = g_build_filename(project_directory, ".belay", name, NULL);
    return g_canonicalize_filename(path, NULL);
}

gboolean folder_make(const char *project_directory, GError **error)
{
    g_autofree char *folder = folder_path(project_directory, "");
    g_autofree char *ignore = folder_path(project_directory, ".gitignore");
    return private_directory_make(folder, error) &&
           (g_file_test(ignore, G_FILE_TEST_EXISTS) ||
            g_file_set_contents_full(ignore, "*\n", -1, G_FILE_SET_CONTENTS_NONE, 0600, error));
}
