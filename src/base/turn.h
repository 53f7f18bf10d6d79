/* Processes that change one directory, one after another. */
#pragma once

#include <glib.h>

/* An open directory that no other belay holds; -1 after a failure. */
typedef int Turn;

Turn turn_wait(const char *directory, GError **error);
/* Also makes the directory's renames durable. */
void turn_end(Turn turn);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Turn, turn_end, -1)
