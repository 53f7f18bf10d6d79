/* `belay stack export` and `belay stack import`. */
#include "cli/stack/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "base/file.h"
#include "base/input.h"
#include "base/secrets.h"
#include "base/text.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "resource/urn.h"
#include "state/deployment.h"

#include <unistd.h>

/* NULL for standard input or output. */
static const char *file_of(const Arguments *arguments)
{
    const char *file = arguments_text(arguments, "file");
    return g_strcmp0(file, "-") == 0 ? NULL : file;
}

static void warn_of_masked_ids(const Snapshot *snapshot)
{
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (secrets_appear_in(entry->object.id))
            output_notice("the id of %s holds a secret, so only belay can import it; for Pulumi, "
                          "export with --show-secrets",
                          urn_name(entry->urn));
    }
}

static gboolean write_export(GBytes *content, const char *file, GError **error)
{
    if (file)
        return file_replace_private(file, content, error);
    fwrite(g_bytes_get_data(content, NULL), 1, g_bytes_get_size(content), stdout);
    return TRUE;
}

gboolean stack_export_run(const Arguments *arguments, GError **error)
{
    const char *version = arguments_text(arguments, "version");
    gint64 number = 0;
    if (version && !stored_parse_run(version, &number, error))
        return FALSE;
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    g_autoptr(Snapshot) snapshot = workspace ? stored_load(workspace, number, error) : NULL;
    if (!snapshot)
        return FALSE;

    gboolean reveal = arguments_has(arguments, "show-secrets");
    Cipher cipher = {workspace->vault, store_salt(workspace->store)};
    g_autoptr(GBytes) content = deployment_export(snapshot, &cipher, reveal, error);
    if (content && !reveal)
        warn_of_masked_ids(snapshot);
    return content && write_export(content, file_of(arguments), error);
}

static GBytes *read_export(const char *file, GError **error)
{
    if (file)
        return file_read(file, error);
    if (isatty(STDIN_FILENO)) {
        fail_with(error, BELAY_ERROR_USAGE, "give the export with --file, or on standard input");
        return NULL;
    }
    GBytes *content = input_read(stdin, FILE_MAX_MEBIBYTES, error);
    if (!content)
        g_prefix_error(error, "cannot read standard input: ");
    return content;
}

/* The export's salt may not be the stack's, so the question is not the workspace's usual one. */
static Snapshot *parse_export(Workspace *workspace, GBytes *content, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Snapshot *snapshot = deployment_import(content, workspace->vault, &problem);
    if (g_error_matches(problem, BELAY_ERROR, BELAY_ERROR_PASSPHRASE) && prompt_available()) {
        g_autoptr(Vault) vault = vault_new();
        g_autofree char *passphrase = prompt_hidden("Passphrase of the export:");
        vault_set_passphrase(vault, passphrase);
        return deployment_import(content, vault, error);
    }
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return snapshot;
}

static gboolean check_export(const Workspace *workspace, const Snapshot *snapshot, gboolean force,
                             GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (deployment_check(snapshot, workspace->project, workspace->stack, &problem))
        return TRUE;
    if (force)
        output_notice("importing although %s", problem->message);
    return force || fail(error, "%s\n--force imports it as it is", problem->message);
}

static Snapshot *load_export(Workspace *workspace, const Arguments *arguments, GError **error)
{
    const char *file = file_of(arguments);
    g_autoptr(GBytes) content = read_export(file, error);
    if (!content)
        return NULL;
    g_autoptr(Snapshot) snapshot = parse_export(workspace, content, error);
    if (snapshot && check_export(workspace, snapshot, arguments_has(arguments, "force"), error))
        return g_steal_pointer(&snapshot);
    g_prefix_error(error, "cannot import %s: ", file ? file : "standard input");
    return NULL;
}

static guint count_forgotten(const Snapshot *current, const Snapshot *imported)
{
    g_autoptr(GHashTable) urns = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entry, entry, current->entries)
        g_hash_table_add(urns, (gpointer)entry->urn);
    FOR_EACH (const Entry, entry, imported->entries)
        g_hash_table_remove(urns, entry->urn);
    return g_hash_table_size(urns);
}

gboolean stack_import_run(const Arguments *arguments, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    g_autoptr(Snapshot) current = workspace ? stored_load(workspace, 0, error) : NULL;
    g_autoptr(Snapshot) imported = current ? load_export(workspace, arguments, error) : NULL;
    if (!imported)
        return FALSE;

    guint count = imported->entries->len;
    g_autofree char *what = g_strdup_printf(
        "Replace the state with %u resource%s, and forget %u of the %u in it now", count,
        text_plural(count), count_forgotten(current, imported), current->entries->len);
    if (!workspace_consent(workspace, arguments, what, error) ||
        (snapshot_has_secret(imported) && !workspace_need_passphrase(workspace, error)) ||
        !stored_begin(workspace, current, "stack import", error))
        return FALSE;
    store_replace(workspace->store, current, imported);
    if (!stored_commit(workspace, error))
        return FALSE;
    output_line("Imported %u resource%s.", count, text_plural(count));
    if (imported->operations->len > 0)
        output_notice("the state has open operations; `belay state ls` shows them");
    return TRUE;
}
