/* A package's plugin that has been started but not yet configured, so that the process which gave
 * the schema, or was started ahead of need, also serves a provider. Safe on any thread. */
#pragma once

#include <gio/gio.h>

/* A plugin here is any struct that starts with a Plugin. */
typedef gpointer (*PluginStarter)(gpointer package, GCancellable *cancellable, GError **error);

typedef struct {
    PluginStarter start;
    GDestroyNotify stop;
    gpointer package;

    GMutex lock; /* Guards the rest, and is held during a warm-up. */
    gpointer waiting;
    gboolean has_started; /* Any plugin, ever. */
} Standby;

void standby_init(Standby *standby, PluginStarter start, GDestroyNotify stop, gpointer package);
void standby_clear(Standby *standby);

/* The one that waits, if it still lives; otherwise a new one. */
gpointer standby_take(Standby *standby, GCancellable *cancellable, GError **error);
/* Takes `plugin` back. */
void standby_keep(Standby *standby, gpointer plugin);
/* Starts the first one, unless that has been done. A failure is left for its taker to meet. */
void standby_warm_up(Standby *standby, GCancellable *cancellable);
