#include "base/turn.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

Turn turn_wait(const char *directory, GError **error)
{
    Turn turn = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (turn >= 0 && TEMP_FAILURE_RETRY(flock(turn, LOCK_EX)) == 0)
        return turn;
    fail(error, "cannot lock %s: %s", directory, g_strerror(errno));
    if (turn >= 0)
        close(turn);
    return -1;
}

void turn_end(Turn turn)
{
    fsync(turn);
    /* Closing would not do: a child shares the descriptor between its fork and its exec. */
    flock(turn, LOCK_UN);
    close(turn);
}
