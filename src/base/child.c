#include "base/child.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_FD (-1)

/* The kernel closes belay's end of the pipe however belay dies. PR_SET_PDEATHSIG would reach only
 * the child and not its children, and follows the spawning thread rather than the process.
 * The loop finds those of the session that have made process groups of their own. */
#define GUARD_SCRIPT                                                      \
    "read -r leader || exit; read -r _; kill -s KILL -- \"-$leader\"; "   \
    "for stat in /proc/[0-9]*/stat; do read -r line <$stat || continue; " \
    "set -- ${line##*) }; [ \"$4\" = $leader ] && kill -s KILL ${line%% *}; done"

/* `streams` are its first three descriptors, with NO_FD for /dev/null. Sets errno on failure. */
static gboolean spawn(char *const *arguments, const char *directory, char **environment,
                      const int streams[3], GPid *out_pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < 3; fd++) {
        if (streams[fd] == NO_FD)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&actions, directory);

    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int cause = posix_spawnp(out_pid, arguments[0], &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause == 0;
}

static gboolean open_pipe(int *out_reader, int *out_writer)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FALSE;
    *out_reader = ends[0];
    *out_writer = ends[1];
    return TRUE;
}

static void close_all(const int *fds, gsize count)
{
    for (gsize i = 0; i < count; i++)
        if (fds[i] != NO_FD)
            close(fds[i]);
}

gboolean child_start(Child *child, char *const *arguments, const char *directory,
                     char **environment, GError **error)
{
    *child = (Child){.output_fd = NO_FD, .error_fd = NO_FD, .exit_fd = NO_FD, .lifeline_fd = NO_FD};
    int guard_streams[] = {NO_FD, NO_FD, NO_FD};
    int streams[] = {NO_FD, NO_FD, NO_FD};
    gboolean started = open_pipe(&guard_streams[STDIN_FILENO], &child->lifeline_fd) &&
                       open_pipe(&child->output_fd, &streams[STDOUT_FILENO]) &&
                       open_pipe(&child->error_fd, &streams[STDERR_FILENO]) &&
                       spawn(SHELL_COMMAND(GUARD_SCRIPT), "/", (char *[]){NULL}, guard_streams,
                             &child->guard_pid) &&
                       spawn(arguments, directory, environment, streams, &child->pid);
    if (started) {
        dprintf(child->lifeline_fd, "%d\n", child->pid);
        child->exit_fd = (int)syscall(SYS_pidfd_open, child->pid, 0);
    } else {
        fail(error, "cannot start %s: %s", arguments[0], g_strerror(errno));
        child_finish(child);
    }
    close_all(guard_streams, G_N_ELEMENTS(guard_streams));
    close_all(streams, G_N_ELEMENTS(streams));
    return started;
}

gboolean child_has_exited(const Child *child)
{
    /* It stays unreaped, so that its id cannot pass to another group before that is signalled. */
    siginfo_t info = {0};
    return waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void child_signal_group(const Child *child, int signal_number)
{
    killpg(child->pid, signal_number);
}

int child_finish(Child *child)
{
    int status = W_EXITCODE(255, 0);
    if (child->guard_pid > 0) {
        kill(child->guard_pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->guard_pid, NULL, 0));
    }
    if (child->pid > 0)
        TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    int fds[] = {child->output_fd, child->error_fd, child->exit_fd, child->lifeline_fd};
    close_all(fds, G_N_ELEMENTS(fds));
    return status;
}
