#include "config/project.h"

#include "base/each.h"
#include "base/file.h"
#include "base/intern.h"

#include <string.h>

#define NAME_MAX_LENGTH 100

static const char *optional_text(const Node *map, const char *key, Diagnostics *diagnostics)
{
    const Node *node = node_get(map, key);
    if (node && !node->text)
        node_expect(node, VALUE_STRING, diagnostics);
    return intern(node_get_text(map, key));
}

static const Node *optional_map(const Node *map, const char *key, Diagnostics *diagnostics)
{
    const Node *node = node_get(map, key);
    if (!node || node->kind == VALUE_NULL || !node_expect(node, VALUE_MAP, diagnostics))
        return NULL;
    return node;
}

static void read_name(Project *project, const Node *root, Diagnostics *diagnostics)
{
    project->name = optional_text(root, "name", diagnostics);
    if (!project->name) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, root->position, "the project needs a name");
        return;
    }
    gsize length = strspn(project->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.");
    if (project->name[length] || length > NAME_MAX_LENGTH || strspn(project->name, ".") == length)
        diagnostics_add(diagnostics, SEVERITY_ERROR, node_get(root, "name")->position,
                        "a project's name has 1 to %d letters, digits, hyphens, underscores and "
                        "periods",
                        NAME_MAX_LENGTH);
}

static void read_runtime(Project *project, const Node *root, Diagnostics *diagnostics)
{
    const char *runtime = node_get_text(root, "runtime");
    project->runtime = intern(runtime ? runtime : node_get_text(node_get(root, "runtime"), "name"));
    if (!project->runtime)
        diagnostics_add(diagnostics, SEVERITY_ERROR, root->position,
                        "the project needs a runtime, such as `runtime: yaml`");
}

static void read_options(Project *project, const Node *options, Diagnostics *diagnostics)
{
    const char *refresh = optional_text(options, "refresh", diagnostics);
    project->refresh = g_strcmp0(refresh, "never") != 0;
    if (refresh && project->refresh && !g_str_equal(refresh, "always"))
        diagnostics_add(diagnostics, SEVERITY_ERROR, node_get(options, "refresh")->position,
                        "refresh must be always or never");
}

/* An entry is {source, version}, or the text SOURCE@VERSION. */
static void read_package(Project *project, const Node *node, Diagnostics *diagnostics)
{
    static const char *const keys[] = {"source",    "version",           "parameters",
                                       "checksums", "pluginDownloadURL", NULL};
    ProjectPackage package = {.name = node->key};
    if (node->kind == VALUE_STRING && *node->text) {
        g_auto(GStrv) parts = g_strsplit(node->text, "@", 2);
        package.source = intern(parts[0]);
        package.version = intern(parts[1]);
    } else if (node_check_keys(node, keys, diagnostics)) {
        package.source = optional_text(node, "source", diagnostics);
        package.version = optional_text(node, "version", diagnostics);
        package.download_url = optional_text(node, "pluginDownloadURL", diagnostics);
    }
    g_ptr_array_add(project->packages, g_memdup2(&package, sizeof package));
}

static void read_settings(Project *project, const Node *root, Diagnostics *diagnostics)
{
    read_name(project, root, diagnostics);
    read_runtime(project, root, diagnostics);
    read_options(project, optional_map(root, "options", diagnostics), diagnostics);
    project->main = optional_text(root, "main", diagnostics);
    project->config_directory = optional_text(root, "stackConfigDir", diagnostics);

    const Node *backend = optional_map(root, "backend", diagnostics);
    if (node_check_keys(backend, (const char *const[]){"url", NULL}, diagnostics))
        project->backend_url = optional_text(backend, "url", diagnostics);

    const Node *packages = optional_map(root, "packages", diagnostics);
    FOR_EACH (const Node, package, packages ? packages->items : NULL)
        read_package(project, package, diagnostics);
}

static Project *project_load(const char *directory, const char *file, Diagnostics *diagnostics)
{
    g_autofree char *path = g_build_filename(directory, file, NULL);
    g_autoptr(Project) project = g_atomic_rc_box_new0(Project);
    project->directory = g_strdup(directory);
    project->file = intern(file);
    project->packages = g_ptr_array_new_with_free_func(g_free);
    project->document = document_load(path, file, diagnostics);
    if (!project->document)
        return NULL;

    const Node *root = document_root(project->document);
    guint earlier = diagnostics->len;
    if (root->kind == VALUE_MAP)
        read_settings(project, root, diagnostics);
    else
        diagnostics_add(diagnostics, SEVERITY_ERROR, root->position,
                        "a project file is a map with a name and a runtime");
    return diagnostics->len == earlier ? g_steal_pointer(&project) : NULL;
}

static const char *project_file_in(const char *directory)
{
    static const char *const files[] = {"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(directory, files[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return files[i];
    }
    return NULL;
}

Project *project_find(const char *start_directory, Diagnostics *diagnostics)
{
    g_autofree char *start = g_canonicalize_filename(start_directory, NULL);
    if (!g_file_test(start, G_FILE_TEST_IS_DIR)) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, NO_POSITION, "%s is not a directory", start);
        return NULL;
    }

    g_autofree char *directory = g_strdup(start);
    while (!project_file_in(directory) && *g_path_skip_root(directory)) {
        g_autofree char *below = directory;
        directory = g_path_get_dirname(below);
    }
    const char *file = project_file_in(directory);
    if (file)
        return project_load(directory, file, diagnostics);
    diagnostics_add(diagnostics, SEVERITY_ERROR, NO_POSITION,
                    "there is no Pulumi.yaml in %s or any directory above it; in an OpenTofu or "
                    "Terraform project, use `belay review`",
                    start);
    return NULL;
}

Project *project_reload(const Project *project, Diagnostics *diagnostics)
{
    g_autofree char *path = g_build_filename(project->directory, project->file, NULL);
    g_autoptr(GBytes) content = file_read(path, NULL);
    if (content && g_bytes_equal(content, document_content(project->document)))
        return project_ref(project);
    return project_load(project->directory, project->file, diagnostics);
}

Project *project_ref(const Project *project)
{
    return g_atomic_rc_box_acquire((gpointer)project);
}

static void project_clear(gpointer data)
{
    Project *project = data;
    g_free(project->directory);
    g_ptr_array_unref(project->packages);
    document_free(project->document);
}

void project_unref(Project *project)
{
    if (project)
        g_atomic_rc_box_release_full(project, project_clear);
}

const Node *project_runtime_options(const Project *project)
{
    return node_get(node_get(document_root(project->document), "runtime"), "options");
}

char *project_program_directory(const Project *project)
{
    g_autofree char *entry =
        g_canonicalize_filename(project->main ? project->main : ".", project->directory);
    if (g_file_test(entry, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&entry);
    return g_path_get_dirname(entry);
}

char *project_virtualenv(const Project *project)
{
    const Node *options = project_runtime_options(project);
    const char *name = node_get_text(options, "virtualenv");
    if (!name && g_strcmp0(node_get_text(options, "toolchain"), "uv") == 0)
        name = ".venv";
    return name ? g_canonicalize_filename(name, project->directory) : NULL;
}

GStrv project_python_command(const Project *project)
{
    g_autofree char *virtualenv = project_virtualenv(project);
    const char *toolchain = node_get_text(project_runtime_options(project), "toolchain");
    const char *named = g_getenv("PULUMI_PYTHON_CMD");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (virtualenv) {
        g_autofree char *python = g_build_filename(virtualenv, "bin", "python", NULL);
        g_strv_builder_add(words, python);
    } else if (toolchain && !g_str_equal(toolchain, "pip")) {
        g_strv_builder_add_many(words, toolchain, "run", "python", NULL);
    } else {
        g_strv_builder_add(words, named ? named : "python3");
    }
    return g_strv_builder_end(words);
}

const ProjectPackage *project_package(const Project *project, const char *name)
{
    FOR_EACH (const ProjectPackage, package, project->packages)
        if (g_str_equal(package->name, name))
            return package;
    return NULL;
}

gboolean config_is_declaration(const Node *entry)
{
    static const char *const marks[] = {"type", "default", "value", "secret", "description", NULL};
    FOR_EACH (const Node, item, entry->kind == VALUE_MAP ? entry->items : NULL)
        if (g_strv_contains(marks, item->key))
            return TRUE;
    return FALSE;
}

const Node *config_entry_value(const Node *entry)
{
    if (!config_is_declaration(entry))
        return entry;
    return node_get(entry, node_get(entry, "value") ? "value" : "default");
}
