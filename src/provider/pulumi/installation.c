#include "provider/pulumi/installation.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "provider/install/pulumi/locate.h"

#include <string.h>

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

gboolean installation_is_found(const Installation *installation)
{
    return installation->program || installation->port ||
           package_is_dynamic(installation->spec.name);
}

gboolean pu_find_provided(const PackageSpec *spec, const Project *project,
                          Installation *out_installation, GError **error)
{
    PackageSpec wanted = {.name = spec->name, .version = spec->version};
    if (wanted.version && *wanted.version == 'v')
        wanted.version = intern(wanted.version + 1);
    *out_installation = (Installation){.spec = wanted};
    if (!pu_check_name(spec->name, error) ||
        !find_debug_port(spec->name, &out_installation->port, error))
        return FALSE;
    if (installation_is_found(out_installation))
        return TRUE;

    g_autofree char *folder = listed_folder(project, &wanted);
    out_installation->program =
        folder ? pu_program_in(folder, spec->name) : program_on_path(spec->name);
    if (folder && !out_installation->program)
        return fail(error,
                    "%s has no program " PU_PROGRAM_PREFIX "%s; a plugin that is only source code "
                    "needs a script of that name to run it",
                    folder, spec->name);
    return TRUE;
}
