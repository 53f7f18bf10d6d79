#include "provider/plugin/standby.h"

#include "provider/plugin/plugin.h"

void standby_init(Standby *standby, PluginStarter start, GDestroyNotify stop, gpointer package)
{
    *standby = (Standby){.start = start, .stop = stop, .package = package};
    g_mutex_init(&standby->lock);
}

void standby_clear(Standby *standby)
{
    g_clear_pointer(&standby->waiting, standby->stop);
    g_mutex_clear(&standby->lock);
}

gpointer standby_take(Standby *standby, GCancellable *cancellable, GError **error)
{
    g_mutex_lock(&standby->lock);
    gpointer plugin = g_steal_pointer(&standby->waiting);
    standby->has_started = TRUE;
    g_mutex_unlock(&standby->lock);

    if (plugin && plugin_is_dead(plugin))
        g_clear_pointer(&plugin, standby->stop);
    return plugin ? plugin : standby->start(standby->package, cancellable, error);
}

void standby_keep(Standby *standby, gpointer plugin)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&standby->lock);
    g_clear_pointer(&standby->waiting, standby->stop);
    standby->waiting = plugin;
}

void standby_warm_up(Standby *standby, GCancellable *cancellable)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&standby->lock);
    if (!standby->has_started)
        standby->waiting = standby->start(standby->package, cancellable, NULL);
    standby->has_started = TRUE;
}
