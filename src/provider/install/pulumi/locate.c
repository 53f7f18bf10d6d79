#include "provider/install/pulumi/locate.h"

#include "base/error.h"
#include "base/intern.h"
#include "config/pulumi_home.h"
#include "provider/install/publisher.h"
#include "provider/install/version.h"

#include <string.h>

#define NAME_PATTERN "^[a-zA-Z0-9][a-zA-Z0-9_.-]*\\z"

const char *pu_program_in(const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, "/" PU_PROGRAM_PREFIX, name, NULL);
    gboolean can_run =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
    return can_run ? intern(path) : NULL;
}

char *pu_plugins_folder(void)
{
    g_autofree char *home = pulumi_home();
    return g_build_filename(home, "plugins", NULL);
}

/* Any release is preferred to a prerelease. */
static gboolean is_better(const char *version, const char *best)
{
    gboolean is_release = constraint_allows(NULL, version);
    if (best && is_release == constraint_allows(NULL, best))
        return version_compare(version, best) > 0;
    return !best || is_release;
}

/* The executable of the best version, or NULL. Interned. */
static const char *search_installed(const char *root, const PackageSpec *spec,
                                    const char **out_version, GString *rejected)
{
    const char *best = NULL;
    g_autofree char *prefix = g_strdup_printf("resource-%s-v", spec->name);
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
    for (const char *name; folders && (name = g_dir_read_name(folders));) {
        const char *version = g_str_has_prefix(name, prefix) ? name + strlen(prefix) : "";
        g_autofree char *folder = g_build_filename(root, name, NULL);
        g_autofree char *unfinished = g_strconcat(folder, ".partial", NULL);
        const char *program = version_is_valid(version) ? pu_program_in(folder, spec->name) : NULL;
        if (!program || g_file_test(unfinished, G_FILE_TEST_EXISTS))
            continue;
        if (spec->version && !g_str_equal(spec->version, version)) {
            g_string_append_printf(rejected, " %s", version);
        } else if (spec->version || is_better(version, *out_version)) {
            best = program;
            *out_version = intern(version);
        }
    }
    return best;
}

char *pu_locate_installed(const PackageSpec *spec, PackageSpec *out_exact, GError **error)
{
    g_autofree char *root = pu_plugins_folder();
    g_autoptr(GString) rejected = g_string_new(NULL);
    const char *version = NULL;
    const char *program = search_installed(root, spec, &version, rejected);
    if (program)
        *out_exact = (PackageSpec){.name = spec->name, .version = version};
    else
        fail(error,
             "the Pulumi plugin %s%s%s is not installed%s%s\n"
             "looked for " PU_PROGRAM_PREFIX "%s on PATH and in %s\n"
             "the Terraform provider of that name is the package \"tf-%s\"",
             spec->name, spec->version ? " " : "", spec->version ? spec->version : "",
             rejected->len ? "; found only" : "", rejected->str, spec->name, root, spec->name);
    return g_strdup(program);
}

gboolean pu_check_name(const char *name, GError **error)
{
    return g_regex_match_simple(NAME_PATTERN, name, 0, 0) ||
           fail(error, "\"%s\" is not the name of a package", name);
}

void pu_list_installed(GPtrArray *plugins)
{
    g_autofree char *root = pu_plugins_folder();
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
    for (const char *folder; folders && (folder = g_dir_read_name(folders));) {
        g_auto(GStrv) parts =
            g_regex_split_simple("^resource-(.+?)-v(\\d+\\..+)\\z", folder, G_REGEX_RAW, 0);
        if (!parts[1])
            continue;
        PackageSpec spec = {.name = intern(parts[1]), .version = intern(parts[2])};
        g_autofree char *program = pu_locate_installed(&spec, &spec, NULL);
        if (program)
            installed_add(plugins, spec.name, spec.version, program);
    }
}
