#include "state/local/lock.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* These are locks of an open file description: unlike a process's locks, they survive when other
 * code closes the same file; unlike flock(), they can be tested without being taken. */
struct Lock {
    int fd;
};

static gboolean sign(int fd, const char *user)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *since = g_date_time_format(now, "%F %T %Z");
    g_autofree char *holder = g_strdup_printf("%s (pid %d) since %s", user, getpid(), since);
    return ftruncate(fd, 0) == 0 && write(fd, holder, strlen(holder)) > 0;
}

static char *read_signature(int fd)
{
    char holder[512] = "";
    return text_printable(read(fd, holder, sizeof holder - 1) > 0 ? holder : "another process");
}

Lock *lock_acquire(const char *path, const char *user, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0 &&
        sign(fd, user))
        return g_memdup2(&(Lock){fd}, sizeof(Lock));

    if (errno == EAGAIN) {
        g_autofree char *holder = read_signature(fd);
        fail_with(error, BELAY_ERROR_LOCKED, "the stack is locked by %s", holder);
    } else {
        fail(error, "cannot lock %s: %s", path, g_strerror(errno));
    }
    if (fd >= 0)
        close(fd);
    return NULL;
}

void lock_release(Lock *lock)
{
    /* Closing would not do: a child shares the descriptor between its fork and its exec. */
    fcntl(lock->fd, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close(lock->fd);
    g_free(lock);
}

char *lock_holder(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct flock probe = {.l_type = F_WRLCK};
    gboolean held = fcntl(fd, F_OFD_GETLK, &probe) == 0 && probe.l_type != F_UNLCK;
    char *holder = held ? read_signature(fd) : NULL;
    close(fd);
    return holder;
}
