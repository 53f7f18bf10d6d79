/* belay:local:Directory */
#include "base/error.h"
#include "provider/builtin/mode.h"
#include "provider/builtin/tree.h"

#include <errno.h>
#include <unistd.h>

/* In the private state of a folder that was there before its resource, and so outlives it. */
#define BORROWED "borrowed"

static gboolean read_directory(const BuiltinJob *job, Object *object, GError **error)
{
    return tree_read(job, S_IFDIR, object, error);
}

/* Uses a folder that is already there, provided that nothing about it has to change. */
static gboolean borrow(const BuiltinJob *job, mode_t live_mode, Object *object, GError **error)
{
    g_autofree char *shown = tree_show(job);
    if (mode_or(job_input(job, "mode"), live_mode) != live_mode)
        return fail(error,
                    "%s already exists with mode %04o; to manage it, use the `import` option",
                    shown, live_mode);
    job_warn(job, "%s already exists; belay will use it, and will not delete it", shown);
    value_assign(&object->private_state, value_new_map());
    value_map_take(object->private_state, BORROWED, value_new_bool(TRUE));
    return TRUE;
}

static gboolean apply_directory(const BuiltinJob *job, Object *object, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->site->tree_lock);
    g_autofree char *path = tree_locate(job->site, job->inputs);
    const Value *wanted = job_input(job, "mode");
    mode_t mode = mode_or(wanted, ACCESSPERMS);
    struct stat status;
    if (!job->old)
        tree_identify(job->site, object);
    if (!tree_make_parents(job, path, error) || !tree_find(job, path, S_IFDIR, &status, error))
        return FALSE;

    if (!status.st_mode && mkdir(path, mode) != 0)
        return tree_fail(job, "create", error);
    if (status.st_mode && !tree_claim_scaffold(path) && !job->old)
        return borrow(job, status.st_mode & ALLPERMS, object, error);
    /* mkdir applies the umask. */
    return value_is_unset(wanted) || chmod(path, mode) == 0 ||
           tree_fail(job, "set the mode of", error);
}

static gboolean refuse_occupied(const BuiltinJob *job, const char *path, GError **error)
{
    g_autofree char *shown = tree_show(job);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    const char *occupant = listing ? g_dir_read_name(listing) : NULL;
    g_autofree char *name = g_filename_display_name(occupant ? occupant : "?");
    return fail(error,
                "%s is not empty: it holds \"%s\"; empty it, or keep it with `belay state rm`",
                shown, name);
}

static gboolean delete_directory(const BuiltinJob *job, GError **error)
{
    if (value_bool(value_get(job->old->private_state, BORROWED)))
        return TRUE;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->site->tree_lock);
    g_autofree char *path = tree_locate(job->site, job->inputs);
    struct stat status;
    if (!tree_find(job, path, S_IFDIR, &status, error))
        return FALSE;
    if (status.st_mode && rmdir(path) != 0)
        return errno == ENOTEMPTY ? refuse_occupied(job, path, error)
                                  : tree_fail(job, "delete", error);
    tree_prune_parents(path);
    return TRUE;
}

const BuiltinType directory_type = {
    .token = "belay:local:Directory",
    .inputs =
        {
            {.name = "path", .kind = INPUT_PATH, .required = TRUE, .replaces = TRUE},
            {.name = "mode", .kind = INPUT_MODE},
        },
    .read = read_directory,
    .apply = apply_directory,
    .delete = delete_directory,
};
