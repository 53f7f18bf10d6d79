#include "cli/workspace.h"

#include "base/error.h"
#include "base/intern.h"
#include "cli/console/output.h"
#include "cli/console/prompt.h"
#include "config/stack_config.h"
#include "state/stacks.h"

enum {
    PASSPHRASE_TRIES = 3,
};

/* In Pulumi's order. */
static Backend choose_backend(const Arguments *arguments, const Project *project)
{
    const char *variable = g_getenv("PULUMI_BACKEND_URL");
    const char *here = arguments->directory;
    if (arguments->backend)
        return (Backend){arguments->backend, here};
    if (variable && *variable)
        return (Backend){variable, here};
    return (Backend){project->backend_url, project->directory};
}

static gboolean read_config(Workspace *workspace, const Project *project, GError **error)
{
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(StackConfig) config = stack_config_load(project, workspace->stack, diagnostics);
    if (!config)
        return fail_with_diagnostics(error, diagnostics);
    workspace->config_path = stack_config_path(project, workspace->stack);
    workspace->config_directory = g_path_get_dirname(workspace->config_path);
    workspace->salt = g_strdup(stack_config_salt(config));
    workspace->has_secret_config = stack_config_has_secrets(config);
    workspace->theme = intern(stack_config_text(config, "belay:theme"));
    return TRUE;
}

void workspace_notify(const Workspace *workspace)
{
    g_autofree char *notice = store_notice(workspace->store);
    if (notice)
        output_notice("%s", notice);
}

Project *workspace_find_project(const Arguments *arguments, GError **error)
{
    const char *start = arguments->directory;
    /* The search goes upwards, so a slip in -C would find some other project. */
    if (!g_file_test(start, G_FILE_TEST_IS_DIR)) {
        fail(error, "there is no folder %s", start);
        return NULL;
    }
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Project *project = project_find(start, diagnostics);
    if (!project)
        fail_with_diagnostics(error, diagnostics);
    return project;
}

Workspace *workspace_read(const Arguments *arguments, const char *stack, GError **error)
{
    g_autoptr(Project) project = workspace_find_project(arguments, error);
    if (!project)
        return NULL;
    if (!stack)
        stack = arguments->stack ? arguments->stack : stack_selected(project->directory);

    g_autoptr(Workspace) workspace = g_new0(Workspace, 1);
    workspace->directory = project->directory;
    workspace->settings = project_ref(project);
    workspace->project = project->name;
    workspace->stack = intern(stack);
    workspace->vault = vault_new();
    workspace->backend = choose_backend(arguments, project);
    if (!stack_check_name(stack, error) || !read_config(workspace, project, error))
        return NULL;
    return g_steal_pointer(&workspace);
}

gboolean workspace_open_store(Workspace *workspace, GError **error)
{
    StoreOptions options = {
        .project_directory = workspace->directory,
        .project = workspace->project,
        .stack = workspace->stack,
        .salt = workspace->salt,
        .vault = workspace->vault,
        .backend = workspace->backend.url ? &workspace->backend : NULL,
    };
    workspace->store = store_open(&options, error);
    return workspace->store != NULL;
}

Workspace *workspace_open(const Arguments *arguments, const char *stack, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_read(arguments, stack, error);
    if (!workspace || !workspace_open_store(workspace, error))
        return NULL;
    workspace_notify(workspace);
    return g_steal_pointer(&workspace);
}

Workspace *workspace_open_existing(const Arguments *arguments, const char *stack, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_open(arguments, stack, error);
    return workspace && workspace_check_stack(workspace, error) ? g_steal_pointer(&workspace)
                                                                : NULL;
}

void workspace_free(Workspace *workspace)
{
    if (!workspace)
        return;
    if (workspace->store) {
        store_unlock(workspace->store);
        workspace_notify(workspace);
    }
    g_clear_pointer(&workspace->store, store_close);
    g_clear_pointer(&workspace->vault, vault_free);
    g_clear_pointer(&workspace->settings, project_unref);
    g_free(workspace->salt);
    g_free(workspace->config_path);
    g_free(workspace->config_directory);
    g_free(workspace);
}

gboolean workspace_check_stack(Workspace *workspace, GError **error)
{
    return stack_check_exists(workspace->store, workspace->config_directory, workspace->stack,
                              error);
}

static gboolean ask_until_it_fits(Workspace *workspace, const char *salt, GError **error)
{
    g_autofree char *question =
        g_strdup_printf("Passphrase for %s/%s:", workspace->project, workspace->stack);
    for (guint try = 1;; try++) {
        g_autofree char *passphrase = prompt_hidden(try == 1 ? question : "That is not it. Again:");
        if (!passphrase)
            return fail_with(error, BELAY_ERROR_PASSPHRASE, "no passphrase was given");
        vault_set_passphrase(workspace->vault, passphrase);
        if (vault_check(workspace->vault, salt, try == PASSPHRASE_TRIES ? error : NULL))
            return TRUE;
        if (try == PASSPHRASE_TRIES)
            return FALSE;
    }
}

gboolean workspace_need_passphrase(Workspace *workspace, GError **error)
{
    const char *salt = store_salt(workspace->store);
    if (vault_has_passphrase(workspace->vault) || !prompt_available())
        return vault_check(workspace->vault, salt, error);
    if (salt)
        return ask_until_it_fits(workspace, salt, error);

    output_notice("%s/%s needs a passphrase, to encrypt its secrets", workspace->project,
                  workspace->stack);
    g_autofree char *passphrase = prompt_new_passphrase(error);
    if (passphrase)
        vault_set_passphrase(workspace->vault, passphrase);
    return passphrase != NULL;
}

gboolean workspace_consent(Workspace *workspace, const Arguments *arguments, const char *what,
                           GError **error)
{
    if (arguments_has(arguments, "yes"))
        return TRUE;
    if (!prompt_available())
        return fail_with(error, BELAY_ERROR_DECIDE,
                         "%s: this needs approval; run it on a terminal, or pass --yes", what);
    g_autofree char *question =
        g_strdup_printf("%s\n  Stack    %s/%s\n  Backend  %s\nType yes to go on:", what,
                        workspace->project, workspace->stack, store_location(workspace->store));
    return prompt_yes(question) ||
           fail_with(error, BELAY_ERROR_DECIDE, "it was not approved, so nothing was changed");
}
