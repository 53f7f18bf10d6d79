#include "provider/plugin/environment.h"

#include <string.h>
#include <unistd.h>

#define CONTAINER_MEMORY_FILE "/sys/fs/cgroup/memory.max"

static gboolean is_withheld(const char *variable)
{
    gboolean is_ours =
        g_str_has_prefix(variable, "BELAY_") || g_str_has_prefix(variable, "PULUMI_");
    return (is_ours && strstr(variable, "PASSPHRASE")) || g_str_equal(variable, "PULUMI_CONFIG") ||
           g_str_equal(variable, "PLUGIN_CLIENT_CERT");
}

/* Terraform's libraries, which Pulumi's bridged plugins hold too, build each log record of a part
 * whose own level is not set, only to drop it. */
static GStrv silence_libraries(GStrv environment)
{
    static const char *const levels[] = {"TF_LOG_SDK_FRAMEWORK", "TF_LOG_SDK_HELPER_SCHEMA",
                                         "TF_LOG_SDK_MUX", "TF_LOG_SDK_PROTO"};
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++)
        environment = g_environ_setenv(environment, levels[i], "off", FALSE);
    return environment;
}

static guint64 available_memory(void)
{
    guint64 machine = (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    g_autofree char *text = NULL;
    g_file_get_contents(CONTAINER_MEMORY_FILE, &text, NULL, NULL);
    guint64 container = text ? g_ascii_strtoull(text, NULL, 10) : 0;
    return container ? MIN(machine, container) : machine;
}

/* Most plugins are written in Go, and would spend much of their time on collecting garbage. The
 * limit has them collect sooner where the system would otherwise kill them in mid-step. */
static GStrv pace_garbage_collector(GStrv environment)
{
    g_autofree char *limit = g_strdup_printf("%" G_GUINT64_FORMAT, available_memory() / 2);
    environment = g_environ_setenv(environment, "GOMEMLIMIT", limit, FALSE);
    return g_environ_setenv(environment, "GOGC", "400", FALSE);
}

GStrv plugin_environment(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) variables = g_listenv();
    for (char **variable = variables; *variable; variable++)
        if (is_withheld(*variable))
            environment = g_environ_unsetenv(environment, *variable);
    if (!g_getenv("TF_LOG") && !g_getenv("TF_LOG_SDK"))
        environment = silence_libraries(environment);
    return pace_garbage_collector(environment);
}
