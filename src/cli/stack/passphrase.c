#include "cli/stack/commands.h"

#include "base/error.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "config/stack_config.h"

/* Without a terminal it is the first line of standard input. */
static char *read_new_passphrase(GError **error)
{
    if (prompt_available())
        return prompt_new_passphrase(error);
    g_autofree char *line = NULL;
    ssize_t length = getline(&line, &(size_t){0}, stdin);
    g_autoptr(GBytes) content = g_bytes_new(line, MAX(length, 0));
    char *passphrase = passphrase_parse(content, error);
    if (!passphrase)
        g_prefix_error(error, "cannot read the new passphrase from standard input: ");
    return passphrase;
}

static gboolean reencrypt_config(const Workspace *workspace, Vault *vault, const char *salt,
                                 GError **error)
{
    if (!workspace->salt)
        return TRUE;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(StackConfig) config =
        stack_config_load(workspace->settings, workspace->stack, diagnostics);
    if (!config) {
        output_diagnostics(diagnostics);
        return fail(error, "the passphrase was not changed");
    }
    /* An earlier try may have been cut short after this step. */
    Vault *old_vault =
        vault_check(workspace->vault, workspace->salt, NULL) ? workspace->vault : vault;
    return stack_config_reencrypt(config, old_vault, vault, salt, error) &&
           stack_config_save(config, error);
}

gboolean stack_change_passphrase_run(const Arguments *arguments, GError **error)
{
    /* Declared first, since it must outlive the store. */
    g_autoptr(Vault) vault = vault_new();
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    if (!workspace)
        return FALSE;
    if (!store_salt(workspace->store))
        return fail(error, "the stack %s has no passphrase yet; its first secret sets one",
                    workspace->stack);
    if (!store_lock(workspace->store, error) || !workspace_need_passphrase(workspace, error))
        return FALSE;
    g_autofree char *passphrase = read_new_passphrase(error);
    if (!passphrase)
        return FALSE;
    vault_set_passphrase(vault, passphrase);

    g_autofree char *salt = vault_make_salt(vault, error);
    if (!salt || !reencrypt_config(workspace, vault, salt, error))
        return FALSE;
    if (!store_change_passphrase(workspace->store, vault, salt, error)) {
        g_prefix_error(error, "the state still has the old passphrase; run this again to finish: ");
        return FALSE;
    }
    workspace_notify(workspace);
    output_line("Changed the passphrase of the stack %s.", workspace->stack);
    return TRUE;
}
