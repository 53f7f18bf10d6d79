#pragma once

#include <gio/gio.h>

/* Waits after the failed attempt number `attempt`, from 1: for a random time below a bound that
 * doubles with each, so that those who failed together do not return together. FALSE if
 * `cancellable`, which may be NULL, ended the wait. */
gboolean backoff_wait(guint attempt, GCancellable *cancellable);
