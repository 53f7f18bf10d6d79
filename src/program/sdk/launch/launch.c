#include "program/sdk/launch/launch.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"

#include <glib/gstdio.h>

void launch_set(Launch *launch, const char *variable, const char *value)
{
    launch->environment = g_environ_setenv(launch->environment, variable, value, TRUE);
}

static gboolean find_entry(Launch *launch, GError **error)
{
    const Project *project = launch->setting->project;
    g_autofree char *path =
        g_canonicalize_filename(project->main ? project->main : ".", project->directory);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, "main names %s, which does not exist", project->main);
    launch->directory = project_program_directory(project);
    launch->entry =
        g_str_equal(path, launch->directory) ? g_strdup(".") : g_path_get_basename(path);
    return TRUE;
}

/* These are the names that Go's SDK reads. belay's launchers for Node and Python read them too. */
static void describe_stack(Launch *launch)
{
    const Setting *setting = launch->setting;
    launch->environment = sdk_config_export(launch->config, g_get_environ());
    launch_set(launch, "PULUMI_ORGANIZATION", ORGANIZATION);
    launch_set(launch, "PULUMI_PROJECT", setting->project->name);
    launch_set(launch, "PULUMI_STACK", setting->stack);
    launch_set(launch, "PULUMI_ROOT_DIRECTORY", setting->project->directory);
    launch_set(launch, "PULUMI_PARALLEL", G_STRINGIFY(SDK_PARALLEL));
}

Launch *launch_new(Setting *setting, Diagnostics *diagnostics)
{
    g_autoptr(Launch) launch = g_rc_box_new0(Launch);
    launch->setting = setting;
    launch->config = sdk_config_new(setting, diagnostics);
    if (!launch->config)
        return NULL;
    const Node *runtime = node_get(document_root(setting->project->document), "runtime");
    launch->options = project_runtime_options(setting->project);
    describe_stack(launch);

    g_autoptr(GError) error = NULL;
    launch->scratch = g_dir_make_tmp("belay-XXXXXX", &error);
    if (launch->scratch && find_entry(launch, &error) && runtime_prepare(launch, &error))
        return g_steal_pointer(&launch);
    diagnostics_add(diagnostics, SEVERITY_ERROR, runtime->position, "%s", error->message);
    return NULL;
}

Launch *launch_ref(Launch *launch)
{
    return g_rc_box_acquire(launch);
}

static void remove_scratch(const char *scratch)
{
    g_autoptr(GPtrArray) names = directory_list(scratch, NULL);
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        g_unlink(path);
    }
    g_rmdir(scratch);
}

static void launch_clear(gpointer data)
{
    Launch *launch = data;
    if (launch->scratch)
        remove_scratch(launch->scratch);
    g_clear_pointer(&launch->config, sdk_config_free);
    setting_free(launch->setting);
    g_free(launch->directory);
    g_free(launch->entry);
    g_free(launch->scratch);
    g_free(launch->script);
    g_strfreev(launch->environment);
}

void launch_unref(Launch *launch)
{
    g_rc_box_release_full(launch, launch_clear);
}

char **launch_environment(const Launch *launch, const char *address, gboolean is_run)
{
    char **environment = g_strdupv(launch->environment);
    environment = g_environ_setenv(environment, "PULUMI_MONITOR", address, TRUE);
    environment = g_environ_setenv(environment, "PULUMI_ENGINE", address, TRUE);
    return g_environ_setenv(environment, "PULUMI_DRY_RUN", is_run ? "false" : "true", TRUE);
}
