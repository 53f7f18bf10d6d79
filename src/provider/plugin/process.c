#include "provider/plugin/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* PR_SET_PDEATHSIG would not do: it fires when the spawning thread ends, and it misses the children
 * of a plugin, and so a plugin behind a wrapper script. */
#define GUARD_SCRIPT "read -r _; kill -s KILL 0"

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

/* 0 makes a new group. */
static void join_group(gpointer leader)
{
    setpgid(0, GPOINTER_TO_INT(leader));
}

static void reap(GPid pid)
{
    while (pid > 0 && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

static gboolean start_guard(PluginProcess *process, GError **error)
{
    char *arguments[] = {"/bin/sh", "-c", GUARD_SCRIPT, "belay-plugin-guard", NULL};
    char *environment[] = {NULL};
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_pipes("/", arguments, environment, flags, join_group, NULL,
                                    &process->guard, &process->lifeline, NULL, NULL, error);
}

PluginProcess *plugin_process_new(char **arguments, char **environment, const char *directory,
                                  GError **error)
{
    g_autofree PluginProcess *process = g_new0(PluginProcess, 1);
    if (!start_guard(process, error))
        return NULL;

    if (g_spawn_async_with_pipes(directory, arguments, environment,
                                 G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP,
                                 join_group, GINT_TO_POINTER(process->guard), &process->pid, NULL,
                                 &process->output, &process->errors, error))
        return g_steal_pointer(&process);
    close(process->lifeline);
    reap(process->guard);
    return NULL;
}

void plugin_process_free(PluginProcess *process)
{
    kill(-process->guard, SIGKILL);
    kill(process->pid, SIGKILL); /* In case it has left the group. */
    reap(process->pid);
    reap(process->guard);
    close(process->lifeline);
    close(process->output);
    close(process->errors);
    g_free(process);
}
