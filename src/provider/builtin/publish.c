#include "provider/builtin/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The same name every time, so that a leftover can be found again. */
static char *draft_name(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, strrchr(path, '/'), -1);
    return g_strdup_printf("%s/.belay-%s", folder, hash);
}

static gboolean fill(int fd, const char *content, mode_t mode, const struct stat *replaced)
{
    for (gsize left = strlen(content); left > 0;) {
        gssize written = TEMP_FAILURE_RETRY(write(fd, content, left));
        if (written < 0)
            return FALSE;
        content += written;
        left -= written;
    }
    /* Only root may give a file away. */
    if (replaced && fchown(fd, replaced->st_uid, replaced->st_gid) != 0 && errno != EPERM)
        return FALSE;
    return mode == MODE_FROM_UMASK || fchmod(fd, mode) == 0;
}

static gboolean link_nameless(int fd, const char *name)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", fd);
    return linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

/* Unlike rename, link never overwrites. */
static gboolean put_in_place(int fd, gboolean nameless, const char *draft, const char *path,
                             gboolean overwrite)
{
    if (!overwrite)
        return nameless ? link_nameless(fd, path) : link(draft, path) == 0;
    return (!nameless || link_nameless(fd, draft)) && rename(draft, path) == 0;
}

gboolean publish_file(const char *path, const char *content, mode_t mode,
                      const struct stat *replaced)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = draft_name(path);
    mode_t first_mode = mode == MODE_FROM_UMASK ? DEFFILEMODE : S_IRUSR | S_IWUSR;
    unlink(draft);

    /* A file with no name vanishes with the process. Network file systems have none. */
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, first_mode);
    gboolean nameless = fd >= 0;
    if (!nameless)
        fd = open(draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, first_mode);
    if (fd < 0)
        return FALSE;

    gboolean done = fill(fd, content, mode, replaced) &&
                    put_in_place(fd, nameless, draft, path, replaced != NULL);
    int cause = errno;
    close(fd);
    unlink(draft);
    errno = cause;
    return done;
}

void publish_clean_up(const char *path)
{
    g_autofree char *draft = draft_name(path);
    unlink(draft);
}
