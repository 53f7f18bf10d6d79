/* `belay state rm`, `rename`, `protect` and `unprotect`. */
#include "cli/state/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "cli/console/output.h"
#include "cli/state/selection.h"
#include "resource/urn.h"

typedef gboolean (*EntryTest)(const Selection *selection, const Entry *entry);

/* The names of the entries that pass `test`; NULL if none does. */
static char *describe_where(const Selection *selection, EntryTest test)
{
    g_autoptr(GPtrArray) urns = g_ptr_array_new();
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (test(selection, entry))
            g_ptr_array_add(urns, (gpointer)entry->urn);
    }
    return urns->len > 0 ? urns_describe(urns) : NULL;
}

static gboolean is_protected(const Selection *selection, const Entry *entry)
{
    return selection_has(selection, entry) && entry->options.protect;
}

static gboolean is_dependent(const Selection *selection, const Entry *entry)
{
    g_autoptr(GPtrArray) needs = selection_has(selection, entry) ? NULL : entry_needs(entry);
    FOR_EACH (const char, urn, needs) {
        if (g_hash_table_contains(selection->urns, urn))
            return TRUE;
    }
    return FALSE;
}

static gboolean loses_provider(const Selection *selection, const Entry *entry)
{
    return !selection_has(selection, entry) &&
           g_hash_table_contains(selection->urns, entry->provider);
}

/* Settling an operation stores its entry as it was journaled, which would undo or miss an edit. */
static gboolean check_settled(const Selection *selection, GError **error)
{
    FOR_EACH (const Operation, operation, selection->snapshot->operations) {
        if (!selection_has(selection, operation->entry) &&
            !is_dependent(selection, operation->entry))
            continue;
        g_autofree char *holder = store_lock_holder(selection->workspace->store);
        if (holder)
            return fail_with(error, BELAY_ERROR_LOCKED, "the stack is locked by %s", holder);
        return fail(error, "%s has an open operation; settle it first with `belay state resolve`",
                    urn_name(operation->entry->urn));
    }
    return TRUE;
}

static gboolean check_removal(const Selection *selection, gboolean force, GError **error)
{
    g_autofree char *orphans = describe_where(selection, loses_provider);
    g_autofree char *protected = describe_where(selection, is_protected);
    g_autofree char *dependents = describe_where(selection, is_dependent);
    if (orphans)
        return fail(error, "it is the provider of %s; --target-dependents removes them too",
                    orphans);
    if (protected && !force)
        return fail(error, "protected: %s; unprotect first, or pass --force", protected);
    if (dependents && !force)
        return fail(error,
                    "others depend on it: %s; --target-dependents removes them too, and --force "
                    "keeps them",
                    dependents);
    return check_settled(selection, error);
}

/* Entries follow what they need, so one pass finds the dependents of dependents too. */
static void select_dependents(Selection *selection)
{
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (is_dependent(selection, entry))
            g_hash_table_add(selection->urns, (gpointer)entry->urn);
    }
}

static void remove_selected(const Selection *selection)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (!selection_has(selection, entry))
            continue;
        if (g_hash_table_contains(selection->urns, entry->urn))
            g_hash_table_insert(dropped, (gpointer)entry->urn, NULL);
        store_remove(selection->workspace->store, entry);
        stored_record(selection->workspace, "forget", entry);
    }
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        g_autoptr(Entry) freed =
            selection_has(selection, entry) ? NULL : entry_rename(entry, dropped);
        if (freed)
            store_put(selection->workspace->store, freed);
    }
}

gboolean state_rm_run(const Arguments *arguments, GError **error)
{
    g_auto(Selection) selection = {0};
    if (!selection_open(&selection, arguments, arguments->count, error))
        return FALSE;
    gboolean only_old = arguments_has(arguments, "superseded");
    if (only_old && !selection_narrow_to_superseded(&selection, error))
        return FALSE;
    if (arguments_has(arguments, "target-dependents"))
        select_dependents(&selection);
    if (!check_removal(&selection, arguments_has(arguments, "force"), error))
        return FALSE;

    g_autofree char *selected = describe_where(&selection, selection_has);
    g_autofree char *names = g_strconcat(only_old ? "the old " : "", selected, NULL);
    g_autofree char *what =
        g_strdup_printf("Remove %s from the state, and leave the real objects unmanaged", names);
    if (!workspace_consent(selection.workspace, arguments, what, error) ||
        !stored_begin(selection.workspace, selection.snapshot, "state rm", error))
        return FALSE;
    remove_selected(&selection);
    if (!stored_commit(selection.workspace, error))
        return FALSE;
    output_line("Removed %s from the state.", names);
    return TRUE;
}

/* Values hold URNs too: in references to whole resources, such as a Patch's target. */
static Value *rename_in_text(const Value *value, gpointer renames)
{
    const char *text = value_string(value);
    gboolean is_urn = text && !value_is_secret(value) && urn_is_valid(text);
    const char *renamed = is_urn ? g_hash_table_lookup(renames, intern(text)) : NULL;
    return renamed ? value_new_string(renamed) : NULL;
}

static void put_renamed(Store *store, const Entry *entry, GHashTable *renames)
{
    g_autoptr(Entry) renamed = entry_rename(entry, renames);
    if (!renamed)
        renamed = entry_copy(entry);
    Value **values[] = {&renamed->object.inputs, &renamed->object.outputs, &renamed->patches};
    for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
        if (*values[i])
            value_assign(values[i], value_rewrite(*values[i], rename_in_text, renames));
    }
    if (!entry_identical(entry, renamed))
        store_put(store, renamed);
}

static gboolean check_new_urn(const Selection *selection, const char *old_urn, const char *new_urn,
                              GError **error)
{
    const Workspace *workspace = selection->workspace;
    g_autofree char *prefix =
        g_strdup_printf("urn:pulumi:%s::%s::", workspace->stack, workspace->project);
    if (!*urn_name(new_urn) || !g_utf8_validate(new_urn, -1, NULL))
        return fail_with(error, BELAY_ERROR_USAGE, "the new name is empty, or is not UTF-8");
    if (urn_type(new_urn) != urn_type(old_urn) || !g_str_has_prefix(new_urn, prefix))
        return fail_with(error, BELAY_ERROR_USAGE,
                         "the new URN must be of this stack and project, and of the type %s",
                         urn_type(old_urn));
    g_autoptr(GPtrArray) taken = snapshot_urns(selection->snapshot);
    return !names_contain(taken, new_urn) || fail(error, "%s is already in the state", new_urn);
}

gboolean state_rename_run(const Arguments *arguments, GError **error)
{
    g_auto(Selection) selection = {0};
    if (!selection_open(&selection, arguments, 1, error) || !check_settled(&selection, error))
        return FALSE;
    g_autofree const char **urns =
        (const char **)g_hash_table_get_keys_as_array(selection.urns, NULL);
    if (urns[1]) {
        g_autofree char *names = describe_where(&selection, selection_has);
        return fail_with(error, BELAY_ERROR_USAGE, "rename takes one resource, not %s", names);
    }
    const char *word = arguments->words[1];
    const char *new_urn = urn_is_valid(word) ? intern(word) : urn_with_name(urns[0], word);
    if (!check_new_urn(&selection, urns[0], new_urn, error) ||
        !stored_begin(selection.workspace, selection.snapshot, "state rename", error))
        return FALSE;

    g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(renames, (gpointer)urns[0], (gpointer)new_urn);
    FOR_EACH (const Entry, entry, selection.snapshot->entries) {
        put_renamed(selection.workspace->store, entry, renames);
        if (selection_has(&selection, entry))
            stored_record(selection.workspace, "rename", entry);
    }
    if (!stored_commit(selection.workspace, error))
        return FALSE;
    output_line("Renamed %s to %s. Give it that name in the program too.", urn_name(urns[0]),
                urn_name(new_urn));
    return TRUE;
}

static gboolean set_protection(const Arguments *arguments, gboolean protect, GError **error)
{
    g_auto(Selection) selection = {0};
    const char *verb = protect ? "protect" : "unprotect";
    g_autofree char *command = g_strconcat("state ", verb, NULL);
    if (!selection_open(&selection, arguments, arguments->count, error) ||
        !check_settled(&selection, error) ||
        !stored_begin(selection.workspace, selection.snapshot, command, error))
        return FALSE;
    FOR_EACH (const Entry, entry, selection.snapshot->entries) {
        if (!selection_has(&selection, entry) || entry->options.protect == protect)
            continue;
        g_autoptr(Entry) changed = entry_copy(entry);
        changed->options.protect = protect;
        store_put(selection.workspace->store, changed);
        stored_record(selection.workspace, verb, entry);
    }
    if (!stored_commit(selection.workspace, error))
        return FALSE;
    g_autofree char *names = describe_where(&selection, selection_has);
    output_line("%s %s, until `belay up` sets the program's `protect` option again.",
                protect ? "Protected" : "Unprotected", names);
    return TRUE;
}

gboolean state_protect_run(const Arguments *arguments, GError **error)
{
    return set_protection(arguments, TRUE, error);
}

gboolean state_unprotect_run(const Arguments *arguments, GError **error)
{
    return set_protection(arguments, FALSE, error);
}
