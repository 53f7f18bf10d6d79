#include "provider/terraform/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* PR_SET_PDEATHSIG would not do: it fires when the spawning thread ends, and it misses the children
 * of a plugin, and so a plugin behind a wrapper script. */
#define GUARD_SCRIPT "read -r _; kill -s KILL 0"

#define MAGIC_COOKIE "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"

static gboolean is_withheld(const char *variable)
{
    gboolean is_ours =
        g_str_has_prefix(variable, "BELAY_") || g_str_has_prefix(variable, "PULUMI_");
    return (is_ours && strstr(variable, "PASSPHRASE")) || g_str_equal(variable, "PULUMI_CONFIG") ||
           g_str_equal(variable, "PLUGIN_CLIENT_CERT");
}

static GStrv plugin_environment(const char *name)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) variables = g_listenv();
    for (char **variable = variables; *variable; variable++)
        if (is_withheld(*variable))
            environment = g_environ_unsetenv(environment, *variable);
    environment = g_environ_setenv(environment, "TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE, TRUE);
    environment = g_environ_setenv(environment, "PLUGIN_PROTOCOL_VERSIONS", "5,6", TRUE);

    /* By default a plugin spends half of its time on trace logs and on collecting garbage. */
    g_autofree char *upper = g_strdelimit(g_ascii_strup(name, -1), "-", '_');
    g_autofree char *own_level = g_strconcat("TF_LOG_PROVIDER_", upper, NULL);
    environment = g_environ_setenv(environment, own_level, "info", FALSE);
    environment = g_environ_setenv(environment, "TF_LOG_SDK", "off", FALSE);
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

static gboolean start_guard(TfProcess *process, GError **error)
{
    char *arguments[] = {"/bin/sh", "-c", GUARD_SCRIPT, "belay-plugin-guard", NULL};
    char *environment[] = {NULL};
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    return g_spawn_async_with_pipes("/", arguments, environment, flags, join_group, NULL,
                                    &process->guard, &process->lifeline, NULL, NULL, error);
}

TfProcess *tf_process_new(const char *program, const char *name, const char *directory,
                          GError **error)
{
    g_autofree TfProcess *process = g_new0(TfProcess, 1);
    if (!start_guard(process, error))
        return NULL;

    char *arguments[] = {(char *)program, NULL};
    g_auto(GStrv) environment = plugin_environment(name);
    if (g_spawn_async_with_pipes(directory, arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                 join_group, GINT_TO_POINTER(process->guard), &process->pid, NULL,
                                 &process->output, &process->errors, error))
        return g_steal_pointer(&process);
    close(process->lifeline);
    reap(process->guard);
    return NULL;
}

void tf_process_free(TfProcess *process)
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
