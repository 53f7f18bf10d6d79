/* A lock on a file, which the kernel releases when its process ends. The file names the holder. */
#pragma once

#include <glib.h>

typedef struct Lock Lock;

/* Never waits. BELAY_ERROR_LOCKED if it is held. */
Lock *lock_acquire(const char *path, const char *user, GError **error);
void lock_release(Lock *lock);

/* "ada@build (pid 4711) since 2027-01-02 09:30:00", or NULL if it is free. */
char *lock_holder(const char *path);
