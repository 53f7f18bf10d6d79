#include "provider/plugin/environment.h"

#include <string.h>

static gboolean is_withheld(const char *variable)
{
    gboolean is_ours =
        g_str_has_prefix(variable, "BELAY_") || g_str_has_prefix(variable, "PULUMI_");
    return (is_ours && strstr(variable, "PASSPHRASE")) || g_str_equal(variable, "PULUMI_CONFIG") ||
           g_str_equal(variable, "PLUGIN_CLIENT_CERT");
}

GStrv plugin_environment(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) variables = g_listenv();
    for (char **variable = variables; *variable; variable++)
        if (is_withheld(*variable))
            environment = g_environ_unsetenv(environment, *variable);
    /* Most are written in Go, and would spend much of their time on collecting garbage. */
    return g_environ_setenv(environment, "GOGC", "400", FALSE);
}
