#include "provider/builtin/tree.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "provider/builtin/mode.h"

#include <errno.h>
#include <sys/xattr.h>
#include <unistd.h>

#define SCAFFOLD_ATTRIBUTE "user.belay.scaffold"

char *tree_resolve(const Site *site, const char *path)
{
    return g_canonicalize_filename(path, site->directory);
}

gboolean tree_same_path(const Site *site, const char *a, const char *b)
{
    if (!a || !b)
        return FALSE;
    g_autofree char *first = tree_resolve(site, a);
    g_autofree char *second = tree_resolve(site, b);
    return g_str_equal(first, second);
}

char *tree_locate(const Site *site, const Value *inputs)
{
    return tree_resolve(site, value_string(value_get(inputs, "path")));
}

void tree_identify(const Site *site, Object *object)
{
    g_free(object->id);
    /* Ids are stored and shown in the clear. */
    if (value_is_secret(value_get(object->inputs, "path"))) {
        object->id = g_uuid_string_random();
        return;
    }
    g_autofree char *path = tree_locate(site, object->inputs);
    const char *inside = directory_relative(site->directory, path);
    object->id = g_strdup(inside ? inside : path);
}

char *tree_show(const BuiltinJob *job)
{
    const Value *path = job_input(job, "path");
    if (value_is_secret(path))
        return g_strdup(SECRET_MASK);
    return g_strdup_printf("\"%s\"", value_string(path) ? value_string(path) : job->old->id);
}

gboolean tree_fail(const BuiltinJob *job, const char *verb, GError **error)
{
    const char *cause = g_strerror(errno);
    g_autofree char *shown = tree_show(job);
    return fail(error, "cannot %s %s: %s", verb, shown, cause);
}

gboolean tree_find(const BuiltinJob *job, const char *path, mode_t format, struct stat *out_status,
                   GError **error)
{
    if (lstat(path, out_status) != 0) {
        out_status->st_mode = 0;
        return errno == ENOENT || errno == ENOTDIR || tree_fail(job, "inspect", error);
    }
    if ((out_status->st_mode & S_IFMT) != format) {
        g_autofree char *shown = tree_show(job);
        job_warn(job, "%s is not a %s, so belay leaves it alone", shown,
                 format == S_IFDIR ? "folder" : "regular file");
        out_status->st_mode = 0;
    }
    return TRUE;
}

gboolean tree_read(const BuiltinJob *job, mode_t format, Object *object, GError **error)
{
    const char *stated = value_string(job_input(job, "path"));
    if (!stated || (job_imports(job) && !tree_same_path(job->site, stated, object->id)))
        value_map_take(object->inputs, "path", value_new_string(object->id));
    if (job_imports(job))
        tree_identify(job->site, object);

    g_autofree char *path = tree_locate(job->site, object->inputs);
    struct stat status;
    if (!tree_find(job, path, format, &status, error))
        return FALSE;
    const Value *mode = job_input(job, "mode");
    if (!status.st_mode)
        g_clear_pointer(&object->id, g_free);
    else if (!value_is_unset(mode))
        value_map_take(object->inputs, "mode",
                       secret_if(value_is_secret(mode), mode_to_value(status.st_mode)));
    return TRUE;
}

gboolean tree_make_parents(const BuiltinJob *job, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, F_OK) == 0)
        return TRUE;
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *parent = g_strndup(path, slash - path);
        /* A file system that refuses the mark only keeps the folder for good. */
        if (mkdir(parent, ACCESSPERMS) == 0)
            lsetxattr(parent, SCAFFOLD_ATTRIBUTE, "", 0, 0);
        else if (errno != EEXIST)
            return tree_fail(job, "make the folders above", error);
    }
    return TRUE;
}

void tree_prune_parents(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    while (lgetxattr(folder, SCAFFOLD_ATTRIBUTE, NULL, 0) >= 0 && rmdir(folder) == 0)
        *strrchr(folder, '/') = '\0';
}

gboolean tree_claim_scaffold(const char *path)
{
    return lremovexattr(path, SCAFFOLD_ATTRIBUTE) == 0;
}
