#include "state/stacks.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "state/folder.h"
#include "state/store_private.h"

#define NAME_PATTERN "[A-Za-z0-9._-]{1,100}"
#define SELECTION_FILE "selected-stack"

StackSummary *stacks_find(const GPtrArray *stacks, const char *name)
{
    FOR_EACH (StackSummary, stack, stacks) {
        if (g_strcmp0(stack->name, name) == 0)
            return stack;
    }
    return NULL;
}

StackSummary *stacks_add(GPtrArray *stacks, const char *name)
{
    StackSummary *stack = stacks_find(stacks, name);
    if (!stack) {
        stack = g_new0(StackSummary, 1);
        stack->name = intern(name);
        g_ptr_array_add(stacks, stack);
    }
    return stack;
}

static void add_configured(GPtrArray *stacks, const char *config_directory)
{
    g_autoptr(GRegex) file_name =
        g_regex_new("^Pulumi\\.(" NAME_PATTERN ")\\.ya?ml\\z", 0, 0, NULL);
    g_autoptr(GDir) directory = g_dir_open(config_directory, 0, NULL);
    for (const char *file = NULL; directory && (file = g_dir_read_name(directory));) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(file_name, file, 0, &match)) {
            g_autofree char *name = g_match_info_fetch(match, 1);
            stacks_add(stacks, name);
        }
    }
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return g_strcmp0((*(StackSummary *const *)a)->name, (*(StackSummary *const *)b)->name);
}

static GPtrArray *list(Store *store, const char *config_directory, gboolean names_only,
                       GError **error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func(g_free);
    if (!store->class->list_stacks(store, names_only, stacks, error)) {
        store_blame(store, "read", error);
        return NULL;
    }
    stacks_add(stacks, DEFAULT_STACK);
    add_configured(stacks, config_directory);
    g_ptr_array_sort(stacks, compare_names);
    return g_steal_pointer(&stacks);
}

GPtrArray *stacks_list(Store *store, const char *config_directory, GError **error)
{
    return list(store, config_directory, FALSE, error);
}

gboolean stack_check_exists(Store *store, const char *config_directory, const char *stack,
                            GError **error)
{
    if (g_str_equal(stack, DEFAULT_STACK))
        return TRUE;
    if (!stack_check_name(stack, error))
        return FALSE;
    g_autoptr(GPtrArray) stacks = list(store, config_directory, TRUE, error);
    if (!stacks || stacks_find(stacks, stack))
        return stacks != NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (const StackSummary, known, stacks)
        g_string_append_printf(names, "%s%s", known_index > 0 ? ", " : "", known->name);
    return fail(error, "there is no stack \"%s\", only %s; `belay stack init %s` creates it", stack,
                names->str, stack);
}

gboolean stack_check_name(const char *stack, GError **error)
{
    return g_regex_match_simple("^" NAME_PATTERN "\\z", stack, G_REGEX_RAW, 0) ||
           fail_with(error, BELAY_ERROR_USAGE,
                     "\"%s\" is no stack name: use up to 100 letters, digits, dots, hyphens and "
                     "underscores",
                     stack);
}

const char *stack_selected(const char *project_directory)
{
    g_autofree char *path = folder_path(project_directory, SELECTION_FILE);
    g_autofree char *name = NULL;
    gboolean chosen = g_file_get_contents(path, &name, NULL, NULL) && *g_strstrip(name);
    return intern(chosen ? name : DEFAULT_STACK);
}

gboolean stack_select(const char *project_directory, const char *stack, GError **error)
{
    g_autofree char *path = folder_path(project_directory, SELECTION_FILE);
    g_autofree char *line = g_strconcat(stack, "\n", NULL);
    return folder_make(project_directory, error) &&
           g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}
