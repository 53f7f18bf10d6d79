/* belay plugin ls|install */
#include "base/each.h"
#include "base/error.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/table.h"
#include "cli/workspace.h"
#include "program/load.h"
#include "provider/install/lockfile.h"

/* A plugin on this machine has its registry's host in its key, and a pin need not. */
static gboolean is_pinned(const Value *lock, const PluginName *name)
{
    for (guint i = 0; i < value_count(lock); i++) {
        g_autofree char *tail = g_strconcat("/", value_key_at(lock, i), NULL);
        gboolean same = g_str_equal(name->key, tail + 1) ||
                        (strchr(tail + 1, '/') && g_str_has_suffix(name->key, tail));
        if (same && value_get(value_at(lock, i), name->version))
            return TRUE;
    }
    return FALSE;
}

static void print_json(const GPtrArray *plugins, const Value *lock)
{
    g_autoptr(json_t) list = json_array();
    FOR_EACH (const InstalledPlugin, plugin, plugins) {
        const PluginName *name = &plugin->name;
        json_array_append_new(list,
                              json_pack("{ss ss ss sb ss}", "name", name->key, "version",
                                        name->version, "kind", publisher_of_key(name->key)->family,
                                        "locked", is_pinned(lock, name), "path", plugin->path));
    }
    output_json(list);
}

static void print_table(const GPtrArray *plugins, const Value *lock)
{
    g_autoptr(Table) table = table_new("NAME", "VERSION", "KIND", "LOCKED", "PATH");
    FOR_EACH (const InstalledPlugin, plugin, plugins) {
        const PluginName *name = &plugin->name;
        table_add(table, name->key, name->version, publisher_of_key(name->key)->family,
                  is_pinned(lock, name) ? "yes" : "no", plugin->path);
    }
    if (plugins->len > 0)
        table_print(table);
    else
        output_line("No plugins.");
}

static gboolean print_plugins(const Arguments *arguments, const GPtrArray *plugins,
                              const Project *project, GError **error)
{
    g_autoptr(Value) lock = project ? lockfile_load(project->directory, error) : value_new_map();
    if (lock)
        (arguments_has(arguments, "json") ? print_json : print_table)(plugins, lock);
    return lock != NULL;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    const PluginName *left = &(*(const InstalledPlugin *const *)a)->name;
    const PluginName *right = &(*(const InstalledPlugin *const *)b)->name;
    return left->key == right->key ? strverscmp(left->version, right->version)
                                   : strcmp(left->key, right->key);
}

static gboolean ls_run(const Arguments *arguments, GError **error)
{
    g_autoptr(GPtrArray) plugins = g_ptr_array_new_with_free_func(g_free);
    registry_publisher.list(plugins);
    pulumi_publisher.list(plugins);
    g_ptr_array_sort(plugins, by_name);
    g_autoptr(Project) project = workspace_find_project(arguments, NULL);
    return print_plugins(arguments, plugins, project, error);
}

static void tell(const char *line, gboolean passing, G_GNUC_UNUSED gpointer data)
{
    if (passing)
        output_passing(line);
    else
        output_notice("%s", line);
}

static gboolean install_one(Installer *installer, PackageSpec spec, GError **error)
{
    g_autofree char *program = installer_obtain(installer, &spec, &spec, error);
    return program != NULL;
}

/* The word is a package, or the source of a Terraform provider. */
static PackageSpec named_spec(const Project *project, const char *word, const char *version)
{
    const ProjectPackage *listed = project_package(project, word);
    PackageSpec spec = spec_of_key(word, version);
    spec.source = listed ? listed->source : spec.source;
    spec.version = listed && !version ? listed->version : spec.version;
    return spec;
}

/* Loading a program opens each package that it names. */
static gboolean install_for_program(const Arguments *arguments, Packages *packages, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_open(arguments, NULL, error);
    if (!workspace)
        return FALSE;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Program *program = program_load_project(workspace->settings, workspace->stack, workspace->vault,
                                            packages, diagnostics);
    if (!program) {
        output_diagnostics(diagnostics);
        return fail(error, "cannot install all that the program needs");
    }
    program->class->free(program);
    return TRUE;
}

static gboolean install_all(const Arguments *arguments, const Project *project, Packages *packages,
                            GError **error)
{
    Installer *installer = packages_installer(packages);
    FOR_EACH (const ProjectPackage, package, project->packages)
        if (!packages_get(packages,
                          &(PackageSpec){package->name, package->source, package->version}, error))
            return FALSE;
    return install_for_program(arguments, packages, error) &&
           installer_obtain_pinned(installer, error);
}

static gboolean install_run(const Arguments *arguments, GError **error)
{
    g_autoptr(Project) project = workspace_find_project(arguments, error);
    if (!project)
        return FALSE;
    g_autoptr(Packages) packages = packages_new(project);
    Installer *installer = packages_installer(packages);
    gboolean upgrade = arguments_has(arguments, "upgrade");
    installer_set_mode(installer, upgrade ? INSTALL_NEWEST : INSTALL_AND_PIN);
    packages_watch(packages, (DownloadWatcher){.tell = tell});

    char **words = arguments->words;
    if (words[0])
        installer_set_url(installer, words[0], arguments_text(arguments, "server"));
    else if (arguments_text(arguments, "server"))
        return fail_with(error, BELAY_ERROR_USAGE, "--server needs a PACKAGE");
    gboolean ok = words[0] ? install_one(installer, named_spec(project, words[0], words[1]), error)
                           : install_all(arguments, project, packages, error);
    return ok && (!upgrade || installer_prune(installer, error)) &&
           print_plugins(arguments, installer_obtained(installer), project, error);
}

static const Flag ls_flags[] = {JSON_FLAG, {0}};
static const Flag install_flags[] = {
    {"upgrade", 0, FLAG_SWITCH, NULL, "Move the lock file to the newest versions that fit"},
    {"server", 0, FLAG_TEXT, "URL", "The pluginDownloadURL of a Pulumi PACKAGE"},
    JSON_FLAG,
    {0},
};

static const Subcommand commands[] = {
    {"ls", NULL, 0, 0, "List the plugins on this machine",
     "belay plugin ls\nbelay plugin ls --json", ls_flags, NULL, ls_run},
    {"install", "[PACKAGE [VERSION]]", 0, 2, "Download the project's plugins, and lock them",
     "belay plugin install\nbelay plugin install --upgrade\nbelay plugin install tf-aws '~> 6.0'\n"
     "belay plugin install random 4.18.0",
     install_flags, NULL, install_run},
    {0},
};

const CommandGroup plugin_commands = {"plugin", "List and install provider plugins", commands,
                                      "ls"};
