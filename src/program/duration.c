#include "program/duration.h"

#include "base/error.h"

#include <string.h>

gboolean duration_parse(const char *text, double *out_seconds, GError **error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
    const char *at = text;
    double total = 0;
    while (at && g_ascii_isdigit(*at)) {
        char *end = NULL;
        double amount = g_ascii_strtod(at, &end);
        at = NULL;
        for (gsize i = 0; i < G_N_ELEMENTS(units) && !at; i++) {
            if (g_str_has_prefix(end, units[i].name)) {
                total += amount * units[i].seconds;
                at = end + strlen(units[i].name);
            }
        }
    }
    *out_seconds = total;
    return (at && !*at) || fail(error, "must be a duration such as 30s, 5m or 1h30m");
}
