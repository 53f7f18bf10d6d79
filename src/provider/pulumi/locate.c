#include "provider/pulumi/locate.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "provider/terraform/version.h"

#include <string.h>

#define NAME_PATTERN "^[a-zA-Z0-9][a-zA-Z0-9_.-]*\\z"

gboolean package_is_dynamic(const char *name)
{
    return g_str_equal(name, NODE_DYNAMIC_PACKAGE) || g_str_equal(name, PYTHON_DYNAMIC_PACKAGE);
}

/* The variable is a list of NAME:PORT. */
static gboolean find_debug_port(const char *name, guint *out_port, GError **error)
{
    const char *list = g_getenv("PULUMI_DEBUG_PROVIDERS");
    g_auto(GStrv) entries = g_strsplit(list ? list : "", ",", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*entry), ":", 2);
        guint64 port = 0;
        if (g_strcmp0(parts[0], name) != 0)
            continue;
        if (!parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXUINT16, &port, NULL))
            return fail(error, "PULUMI_DEBUG_PROVIDERS has \"%s\", which is not NAME:PORT", *entry);
        *out_port = port;
    }
    return TRUE;
}

static const char *program_in(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/" PU_PROGRAM_PREFIX, name, NULL);
    gboolean can_run =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
    return can_run ? intern(path) : NULL;
}

/* The folder that the project's `plugins` gives for it, or NULL. */
static char *listed_folder(const Project *project, const PackageSpec *spec)
{
    const Node *list = node_get(node_get(document_root(project->document), "plugins"), "providers");
    FOR_EACH (const Node, entry, list ? list->items : NULL) {
        const char *version = node_get_text(entry, "version");
        const char *path = node_get_text(entry, "path");
        if (path && g_strcmp0(node_get_text(entry, "name"), spec->name) == 0 &&
            (!version || !spec->version || g_str_equal(version, spec->version)))
            return g_canonicalize_filename(path, project->directory);
    }
    return NULL;
}

static const char *program_on_path(const char *name)
{
    const char *ignore = g_getenv("PULUMI_IGNORE_AMBIENT_PLUGINS");
    if (ignore && (g_str_equal(ignore, "1") || g_ascii_strcasecmp(ignore, "true") == 0))
        return NULL;
    g_autofree char *file = g_strconcat(PU_PROGRAM_PREFIX, name, NULL);
    g_autofree char *path = g_find_program_in_path(file);
    return intern(path);
}

char *pu_plugins_folder(void)
{
    const char *home = g_getenv("PULUMI_HOME");
    g_autofree char *folder = home && *home
                                  ? g_build_filename(home, "plugins", NULL)
                                  : g_build_filename(g_get_home_dir(), ".pulumi", "plugins", NULL);
    return g_canonicalize_filename(folder, NULL);
}

/* Any release is preferred to a prerelease. */
static gboolean is_better(const char *version, const char *best)
{
    gboolean is_release = tf_constraint_allows(NULL, version);
    if (best && is_release == tf_constraint_allows(NULL, best))
        return tf_version_compare(version, best) > 0;
    return !best || is_release;
}

static void search_installed(const char *root, const PackageSpec *spec, Installation *best,
                             GString *rejected)
{
    g_autofree char *prefix = g_strdup_printf("resource-%s-v", spec->name);
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
    for (const char *name; folders && (name = g_dir_read_name(folders));) {
        const char *version = g_str_has_prefix(name, prefix) ? name + strlen(prefix) : "";
        g_autofree char *folder = g_build_filename(root, name, NULL);
        g_autofree char *unfinished = g_strconcat(folder, ".partial", NULL);
        const char *program = tf_version_is_valid(version) ? program_in(folder, spec->name) : NULL;
        if (!program || g_file_test(unfinished, G_FILE_TEST_EXISTS))
            continue;
        if (spec->version && !g_str_equal(spec->version, version)) {
            g_string_append_printf(rejected, " %s", version);
        } else if (spec->version || is_better(version, best->spec.version)) {
            best->program = program;
            best->spec.version = intern(version);
        }
    }
}

char *pu_locate_installed(const PackageSpec *spec, PackageSpec *out_exact, GError **error)
{
    g_autofree char *root = pu_plugins_folder();
    g_autoptr(GString) rejected = g_string_new(NULL);
    Installation found = {.spec.name = spec->name};
    search_installed(root, spec, &found, rejected);
    if (found.program)
        *out_exact = found.spec;
    else
        fail(error,
             "the Pulumi plugin %s%s%s is not installed%s%s\n"
             "looked for " PU_PROGRAM_PREFIX "%s on PATH and in %s\n"
             "the Terraform provider of that name is the package \"tf-%s\"",
             spec->name, spec->version ? " " : "", spec->version ? spec->version : "",
             rejected->len ? "; found only" : "", rejected->str, spec->name, root, spec->name);
    return g_strdup(found.program);
}

gboolean pu_check_name(const char *name, GError **error)
{
    return g_regex_match_simple(NAME_PATTERN, name, 0, 0) ||
           fail(error, "\"%s\" is not the name of a package", name);
}

gboolean pu_locate(const PackageSpec *spec, const Project *project, Installer *installer,
                   Installation *out_installation, GError **error)
{
    PackageSpec wanted = {.name = spec->name, .version = spec->version};
    if (wanted.version && *wanted.version == 'v')
        wanted.version = intern(wanted.version + 1);
    *out_installation = (Installation){.spec = wanted};
    if (!pu_check_name(spec->name, error) ||
        !find_debug_port(spec->name, &out_installation->port, error))
        return FALSE;
    if (out_installation->port || package_is_dynamic(spec->name))
        return TRUE;

    g_autofree char *folder = listed_folder(project, &wanted);
    out_installation->program =
        folder ? program_in(folder, spec->name) : program_on_path(spec->name);
    if (folder && !out_installation->program)
        return fail(error,
                    "%s has no program " PU_PROGRAM_PREFIX "%s; a plugin that is only source code "
                    "needs a script of that name to run it",
                    folder, spec->name);
    if (out_installation->program)
        return TRUE;
    g_autofree char *program = installer_obtain(installer, &wanted, &out_installation->spec, error);
    out_installation->program = intern(program);
    return program != NULL;
}
