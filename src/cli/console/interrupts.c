#include "cli/console/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>

static const int watched[] = {SIGINT, SIGTERM, SIGHUP};

struct Interrupts {
    int pipe[2];
    int outer_fd;
    struct sigaction outer[G_N_ELEMENTS(watched)];
};

/* A signal handler has no other way to be told where to write, or to remember. */
static volatile sig_atomic_t signal_fd = -1, lasting_signal;

static void on_signal(int number)
{
    int saved_errno = errno;
    unsigned char byte = (unsigned char)number;
    if (number == SIGHUP || signal_fd < 0)
        lasting_signal = number;
    G_GNUC_UNUSED ssize_t written = write(signal_fd, &byte, 1);
    errno = saved_errno;
}

/* Returns what the signal did before. */
static struct sigaction catch_signal(int number, int flags)
{
    struct sigaction before;
    sigaction(number, NULL, &before);
    gboolean under_nohup = number == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup)
        sigaction(number,
                  &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART | flags},
                  NULL);
    return before;
}

Interrupts *interrupts_new(GError **error)
{
    g_autofree Interrupts *interrupts = g_new0(Interrupts, 1);
    if (!g_unix_open_pipe(interrupts->pipe, FD_CLOEXEC, error))
        return NULL;
    g_unix_set_fd_nonblocking(interrupts->pipe[0], TRUE, NULL);
    g_unix_set_fd_nonblocking(interrupts->pipe[1], TRUE, NULL);
    interrupts->outer_fd = signal_fd;
    signal_fd = interrupts->pipe[1];

    for (guint i = 0; i < G_N_ELEMENTS(watched); i++)
        interrupts->outer[i] = catch_signal(watched[i], 0);
    if (lasting_signal)
        on_signal(lasting_signal);
    return g_steal_pointer(&interrupts);
}

void interrupts_free(Interrupts *interrupts)
{
    if (!interrupts)
        return;
    for (guint i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaction(watched[i], &interrupts->outer[i], NULL);
    signal_fd = interrupts->outer_fd;
    close(interrupts->pipe[0]);
    close(interrupts->pipe[1]);
    g_free(interrupts);
}

int interrupts_fd(const Interrupts *interrupts)
{
    return interrupts->pipe[0];
}

int interrupts_next(Interrupts *interrupts)
{
    unsigned char byte = 0;
    return read(interrupts->pipe[0], &byte, 1) == 1 ? byte : 0;
}

void interrupts_survive_hangups(void)
{
    catch_signal(SIGHUP, 0);
}

void interrupts_defer_one(void)
{
    catch_signal(SIGINT, SA_RESETHAND);
    catch_signal(SIGTERM, SA_RESETHAND);
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

/* A handler rather than SIG_IGN, which users' commands would inherit. */
void interrupts_survive_failed_writes(void)
{
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}
