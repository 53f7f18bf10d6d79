#include "net/backoff.h"

enum {
    FIRST_BOUND_MS = 100,
    MAX_DOUBLINGS = 6,
};

gboolean backoff_wait(guint attempt, GCancellable *cancellable)
{
    int bound = FIRST_BOUND_MS << MIN(attempt - 1, MAX_DOUBLINGS);
    GPollFD cancelled = {.fd = -1};
    gboolean pollable = g_cancellable_make_pollfd(cancellable, &cancelled);
    g_poll(&cancelled, 1, g_random_int_range(bound / 4, bound));
    if (pollable)
        g_cancellable_release_fd(cancellable);
    return !g_cancellable_is_cancelled(cancellable);
}
