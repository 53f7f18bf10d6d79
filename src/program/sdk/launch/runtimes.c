/* The command that starts a program, for each runtime. */
#include "program/sdk/launch/launch.h"

#include "base/error.h"
#include "base/text.h"

#include <gio/gio.h>

#define LAUNCHERS "/belay/src/program/sdk/launch/"

static void append_word(GString *script, const char *word)
{
    g_autofree char *quoted = shell_word(word);
    g_string_append_printf(script, " %s", quoted);
}

static gboolean append_tool(GString *script, const char *name, GError **error)
{
    g_autofree char *path = g_find_program_in_path(name);
    if (!path)
        return fail(error, "this program needs %s, which is not on PATH", name);
    append_word(script, path);
    return TRUE;
}

static gboolean append_launcher(GString *script, const Launch *launch, const char *name,
                                GError **error)
{
    g_autofree char *resource = g_strconcat(LAUNCHERS, name, NULL);
    g_autofree char *path = g_build_filename(launch->scratch, name, NULL);
    g_autoptr(GBytes) source = g_resources_lookup_data(resource, 0, error);
    append_word(script, path);
    append_word(script, launch->entry);
    return source && g_file_set_contents_full(path, g_bytes_get_data(source, NULL),
                                              (gssize)g_bytes_get_size(source), 0, 0600, error);
}

static gboolean prepare_node(Launch *launch, GString *script, GError **error)
{
    const char *tsconfig = node_get_text(launch->options, "tsconfig");
    if (tsconfig)
        launch_set(launch, "PULUMI_NODEJS_TSCONFIG_PATH", tsconfig);
    const char *typescript = node_get_text(launch->options, "typescript");
    if (!typescript || g_ascii_strcasecmp(typescript, "false") != 0)
        launch_set(launch, "PULUMI_NODEJS_TYPESCRIPT", "true");

    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "belay", "node", NULL);
    g_mkdir_with_parents(cache, 0700);
    launch_set(launch, "BELAY_NODE_CACHE", cache);

    const char *arguments = node_get_text(launch->options, "nodeargs");
    g_auto(GStrv) words = NULL;
    if (arguments && *arguments && !g_shell_parse_argv(arguments, NULL, &words, error)) {
        g_prefix_error(error, "nodeargs: ");
        return FALSE;
    }
    if (!append_tool(script, "node", error))
        return FALSE;
    for (char **word = words; word && *word; word++)
        append_word(script, *word);
    return append_launcher(script, launch, "launcher.cjs", error);
}

static gboolean enter_virtualenv(Launch *launch, const char *python, GError **error)
{
    g_autofree char *virtualenv = project_virtualenv(launch->setting->project);
    if (!virtualenv)
        return TRUE;
    if (!g_file_test(python, G_FILE_TEST_IS_EXECUTABLE))
        return fail(error,
                    "there is no virtual environment in %s; make it with `python3 -m venv`, and "
                    "install the program's requirements there",
                    virtualenv);
    g_autofree char *path =
        g_strconcat(virtualenv, "/bin:", g_environ_getenv(launch->environment, "PATH"), NULL);
    launch_set(launch, "PATH", path);
    launch_set(launch, "VIRTUAL_ENV", virtualenv);
    return TRUE;
}

static gboolean prepare_python(Launch *launch, GString *script, GError **error)
{
    g_auto(GStrv) python = project_python_command(launch->setting->project);
    launch_set(launch, "PYTHONUNBUFFERED", "1");
    if (!enter_virtualenv(launch, python[0], error) || !append_tool(script, python[0], error))
        return FALSE;
    for (char **word = python + 1; *word; word++)
        append_word(script, *word);
    return append_launcher(script, launch, "launcher.py", error);
}

/* The first execution builds the program, and the others find it built. */
static gboolean prepare_go(Launch *launch, GString *script, GError **error)
{
    const char *binary = node_get_text(launch->options, "binary");
    if (binary) {
        g_autofree char *path = g_canonicalize_filename(binary, launch->directory);
        append_word(script, g_file_test(path, G_FILE_TEST_EXISTS) ? path : binary);
        return TRUE;
    }
    g_string_assign(script, "set -e; set --");
    g_autofree char *built = g_build_filename(launch->scratch, "program", NULL);
    append_word(script, built);
    gboolean found = append_tool(script, "go", error);
    g_string_append(script,
                    "; [ -e \"$1\" ] || { \"$2\" build -o \"$1.new\"; mv \"$1.new\" \"$1\"; }"
                    "; exec \"$1\"");
    return found;
}

static gboolean prepare_host(Launch *launch, GString *script, GError **error)
{
    g_autofree char *name = g_strconcat(HOST_PREFIX, launch->setting->project->runtime, NULL);
    launch->hosted = TRUE;
    gboolean found = append_tool(script, name, error);
    g_string_append(script, " \"$PULUMI_ENGINE\"");
    return found;
}

gboolean runtime_prepare(Launch *launch, GError **error)
{
    const char *runtime = launch->setting->project->runtime;
    gboolean (*prepare)(Launch *, GString *, GError **) = prepare_host;
    if (g_str_equal(runtime, "nodejs"))
        prepare = prepare_node;
    else if (g_str_equal(runtime, "python"))
        prepare = prepare_python;
    else if (g_str_equal(runtime, "go"))
        prepare = prepare_go;

    GString *script = g_string_new("exec");
    gboolean prepared = prepare(launch, script, error);
    launch->script = g_string_free(script, FALSE);
    return prepared;
}
