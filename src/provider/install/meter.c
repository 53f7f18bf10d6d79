#include "provider/install/meter.h"

#define REDRAW_EVERY (100 * G_TIME_SPAN_MILLISECOND)

enum {
    BAR_WIDTH = 20,
};

void meter_say(const Meter *meter, const char *verb)
{
    g_autofree char *line = g_strjoin(" ", verb, meter->subject, NULL);
    if (meter->watcher->tell)
        meter->watcher->tell(line, FALSE, meter->watcher->data);
}

void meter_advance(guint64 received, guint64 total, gpointer data)
{
    Meter *meter = data;
    gint64 now = g_get_monotonic_time();
    if (!meter->watcher->tell || received == 0 || now - meter->drawn_at < REDRAW_EVERY)
        return;
    meter->drawn_at = now;

    g_autoptr(GString) line = g_string_new(NULL);
    if (total >= received) {
        g_autofree char *bar = g_strnfill(received * BAR_WIDTH / total, '=');
        g_string_printf(line, "[%-*s] %3u%% ", BAR_WIDTH, bar, (guint)(received * 100 / total));
    }
    g_string_append_printf(line, "%.1f MB of %s", (double)received / 1e6, meter->subject);
    meter->watcher->tell(line->str, TRUE, meter->watcher->data);
}

void meter_erase(const Meter *meter)
{
    if (meter->drawn_at)
        meter->watcher->tell("", TRUE, meter->watcher->data);
}
