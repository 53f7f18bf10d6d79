/* `belay stack`: its table, and the commands that make, list and remove stacks. */
#include "cli/stack/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/table.h"
#include "state/stacks.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean summarise(const Workspace *workspace, StackSummary *out_summary, GError **error)
{
    g_autoptr(GPtrArray) stacks = stacks_list(workspace->store, workspace->config_directory, error);
    const StackSummary *found = stacks_find(stacks, workspace->stack);
    *out_summary = found ? *found : (StackSummary){0};
    if (out_summary->problem)
        return fail(error, "%s", out_summary->problem);
    return stacks != NULL;
}

/* NAME, or else -s. Where a stack is made or removed, the selected one is no safe guess. */
static const char *named_stack(const Arguments *arguments, GError **error)
{
    const char *name = arguments->count > 0 ? arguments->words[0] : arguments->stack;
    if (!name)
        fail_with(error, BELAY_ERROR_USAGE, "name the stack");
    return name;
}

static gboolean run_init(const Arguments *arguments, GError **error)
{
    const char *name = named_stack(arguments, error);
    g_autoptr(Workspace) workspace = name ? workspace_open(arguments, name, error) : NULL;
    StackSummary summary;
    if (!workspace || !summarise(workspace, &summary, error))
        return FALSE;
    if (summary.stored)
        return fail(error, "the stack %s already exists", name);

    /* The first lock enters a stack in the state. */
    gboolean select = !arguments_has(arguments, "no-select");
    if (!store_lock(workspace->store, error) ||
        (select && !stack_select(workspace->directory, name, error)))
        return FALSE;
    output_line("Created %sthe stack %s.", select ? "and selected " : "", name);
    return TRUE;
}

static gboolean run_select(const Arguments *arguments, GError **error)
{
    const char *name = named_stack(arguments, error);
    g_autoptr(Workspace) workspace = name ? workspace_open(arguments, name, error) : NULL;
    if (!workspace)
        return FALSE;
    if (arguments_has(arguments, "create") && !workspace_check_stack(workspace, NULL))
        return run_init(arguments, error);
    if (!workspace_check_stack(workspace, error) ||
        !stack_select(workspace->directory, name, error))
        return FALSE;
    output_line("Selected the stack %s.", name);
    return TRUE;
}

static void print_stacks_json(const GPtrArray *stacks, const char *current)
{
    g_autoptr(json_t) list = json_array();
    FOR_EACH (const StackSummary, stack, stacks) {
        json_t *count = stack->problem ? json_null() : json_integer(stack->resources);
        json_array_append_new(list, json_pack("{ss sb so so ss*}", "name", stack->name, "current",
                                              stack->name == current, "resourceCount", count,
                                              "lastUpdate", stored_time_json(stack->last_run),
                                              "error", stack->problem));
    }
    output_json(list);
}

static void print_stacks(const GPtrArray *stacks, const char *current)
{
    g_autoptr(Table) table = table_new("NAME", "RESOURCES", "LAST RUN");
    FOR_EACH (const StackSummary, stack, stacks) {
        g_autofree char *name = g_strconcat(stack->name, stack->name == current ? "*" : "", NULL);
        g_autofree char *resources = g_strdup_printf("%u", stack->resources);
        g_autofree char *last_run = stored_time_text(stack->last_run);
        if (stack->problem)
            table_add(table, name, "unreadable", "");
        else
            table_add(table, name, resources, *last_run ? last_run : "never");
    }
    table_print(table);
}

static gboolean run_ls(const Arguments *arguments, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_read(arguments, NULL, error);
    if (!workspace)
        return FALSE;
    /* The store is opened on no stack, since the current one may be unreadable. */
    const char *current = g_steal_pointer(&workspace->stack);
    if (!workspace_open_store(workspace, error))
        return FALSE;
    g_autoptr(GPtrArray) stacks = stacks_list(workspace->store, workspace->config_directory, error);
    if (!stacks)
        return FALSE;
    (arguments_has(arguments, "json") ? print_stacks_json : print_stacks)(stacks, current);
    FOR_EACH (const StackSummary, stack, stacks) {
        if (stack->problem)
            output_notice("cannot read the stack %s: %s", stack->name, stack->problem);
    }
    return TRUE;
}

static gboolean check_removable(const Workspace *workspace, const Arguments *arguments,
                                guint *out_count, GError **error)
{
    StackSummary summary;
    if (!summarise(workspace, &summary, error))
        return FALSE;
    *out_count = summary.resources + summary.operations;
    if (*out_count == 0 || arguments_has(arguments, "force"))
        return TRUE;
    return fail(error,
                "the stack %s still has %u resource%s: `belay destroy` deletes them, and --force "
                "leaves them behind, unmanaged",
                workspace->stack, *out_count, text_plural(*out_count));
}

/* NULL if the stack has no config file, or is to keep it. */
static const char *config_to_remove(const Workspace *workspace, const Arguments *arguments)
{
    gboolean exists = g_file_test(workspace->config_path, G_FILE_TEST_EXISTS);
    return exists && !arguments_has(arguments, "preserve-config") ? workspace->config_path : NULL;
}

static char *describe_removal(const Workspace *workspace, const char *config, guint count)
{
    GString *what = g_string_new(NULL);
    g_string_printf(what, "Remove the stack %s with its history", workspace->stack);
    if (config) {
        g_autofree char *file = g_path_get_basename(config);
        g_string_append_printf(what, " and %s", file);
    }
    if (count > 0)
        g_string_append_printf(what, ", and forget %u resource%s for good", count,
                               text_plural(count));
    return g_string_free(what, FALSE);
}

static gboolean run_rm(const Arguments *arguments, GError **error)
{
    const char *name = named_stack(arguments, error);
    g_autoptr(Workspace) workspace = name ? workspace_open_existing(arguments, name, error) : NULL;
    guint count = 0;
    if (!workspace || !check_removable(workspace, arguments, &count, error))
        return FALSE;
    const char *config = config_to_remove(workspace, arguments);
    g_autofree char *what = describe_removal(workspace, config, count);

    /* A run may have ended while the question was open, so it is checked again under the lock. */
    if (!workspace_consent(workspace, arguments, what, error) ||
        !store_lock(workspace->store, error) ||
        !check_removable(workspace, arguments, &count, error) ||
        !store_delete(workspace->store, error))
        return FALSE;
    workspace_notify(workspace);
    if (stack_selected(workspace->directory) == workspace->stack &&
        !stack_select(workspace->directory, DEFAULT_STACK, error))
        return FALSE;
    if (config && g_unlink(config) != 0)
        return fail(error, "cannot remove %s: %s", config, g_strerror(errno));
    output_line("Removed the stack %s%s.", name, config ? " and its config file" : "");
    return TRUE;
}

static gboolean run_unlock(const Arguments *arguments, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    if (!workspace)
        return FALSE;
    g_autofree char *holder = store_lock_holder(workspace->store);
    g_autofree char *what =
        holder ? g_strdup_printf("Break the lock of %s, which may still be running "
                                 "and would not be able to record what it does",
                                 holder)
               : g_strdup("Unlock the stack, which nothing holds now");
    if (!workspace_consent(workspace, arguments, what, error))
        return FALSE;

    g_autofree char *holder_now = store_lock_holder(workspace->store);
    if (holder_now && g_strcmp0(holder, holder_now) != 0)
        return fail_with(error, BELAY_ERROR_LOCKED, "the lock has passed to %s", holder_now);
    /* With no holder, a shared backend may still have the lock and journal of a dead run. */
    if (!store_break_lock(workspace->store, error))
        return FALSE;
    if (holder_now)
        output_line("Broke the lock of %s.", holder);
    else
        output_line("The stack %s is not locked.", workspace->stack);
    return TRUE;
}

static const Flag init_flags[] = {
    {"no-select", 0, FLAG_SWITCH, NULL, "Leave the selected stack as it is"},
    {0},
};
static const Flag select_flags[] = {
    {"create", 'c', FLAG_SWITCH, NULL, "Create the stack if there is none"},
    {0},
};
static const Flag rm_flags[] = {
    {"force", 'f', FLAG_SWITCH, NULL, "Remove it even if it has resources, and leave them behind"},
    {"preserve-config", 0, FLAG_SWITCH, NULL, "Keep Pulumi.<stack>.yaml"},
    YES_FLAG,
    {0},
};
static const Flag export_flags[] = {
    {"file", 0, FLAG_TEXT, "FILE", "Write to FILE, not to standard output"},
    {"version", 0, FLAG_TEXT, "RUN", "The state as that run left it"},
    SHOW_SECRETS_FLAG,
    {0},
};
static const Flag import_flags[] = {
    {"file", 0, FLAG_TEXT, "FILE", "Read FILE, not standard input"},
    {"force", 'f', FLAG_SWITCH, NULL, "Import it even if it fails the integrity checks"},
    YES_FLAG,
    {0},
};
static const Flag output_flags[] = {JSON_FLAG, SHOW_SECRETS_FLAG, {0}};
static const Flag listing_flags[] = {JSON_FLAG, {0}};
static const Flag unlock_flags[] = {YES_FLAG, {0}};

static const Subcommand commands[] = {
    {"ls", NULL, 0, 0, "List the project's stacks", "belay stack ls", listing_flags, NULL, run_ls},
    {"init", "NAME", 0, 1, "Create a stack, and select it", "belay stack init prod", init_flags,
     NULL, run_init},
    {"select", "NAME", 0, 1, "Choose the stack that commands work on", "belay stack select prod",
     select_flags, NULL, run_select},
    {"rm", "NAME", 0, 1, "Remove a stack, its history and its config", "belay stack rm staging",
     rm_flags, NULL, run_rm},
    {"output", "[NAME]", 0, 1, "Print the stack's outputs",
     "belay stack output --json\nbelay stack output password --show-secrets", output_flags, NULL,
     stack_output_run},
    {"history", "[RUN]", 0, 1, "List past runs, or the steps of one",
     "belay stack history\nbelay stack history 12", listing_flags, NULL, stack_history_run},
    {"export", NULL, 0, 0, "Write the state in Pulumi's format",
     "belay stack export --file state.json\nbelay stack export --version 12", export_flags, NULL,
     stack_export_run},
    {"import", NULL, 0, 0, "Replace the state with an export",
     "belay stack import --file state.json\npulumi stack export | belay stack import --yes",
     import_flags, NULL, stack_import_run},
    {"change-passphrase", NULL, 0, 0, "Encrypt the config, state and history anew",
     "belay stack change-passphrase\nbelay stack change-passphrase < new-passphrase.txt", NULL,
     NULL, stack_change_passphrase_run},
    {"unlock", NULL, 0, 0, "Break the lock of a process that is stuck", "belay stack unlock",
     unlock_flags, NULL, run_unlock},
    {0},
};

const CommandGroup stack_commands = {
    .name = "stack",
    .summary = "Manage stacks, and read their outputs and history",
    .commands = commands,
    .fallback = "ls",
};
