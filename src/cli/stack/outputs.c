#include "cli/stack/commands.h"

#include "base/each.h"
#include "base/error.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/values.h"
#include "resource/special.h"
#include "resource/urn.h"

static Value *root_outputs(const Snapshot *snapshot)
{
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (g_str_equal(entry->type, STACK_TYPE) && !entry->parent && entry->object.outputs)
            return references_flatten(entry->object.outputs);
    }
    return value_new_map();
}

static gboolean fail_unknown(const Value *outputs, const char *name, GError **error)
{
    g_autofree const char **names = g_new0(const char *, value_count(outputs) + 1);
    for (guint i = 0; i < value_count(outputs); i++)
        names[i] = value_key_at(outputs, i);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return fail(error, "the stack has no output \"%s\"; it has %s", name, *list ? list : "none");
}

gboolean stack_output_run(const Arguments *arguments, GError **error)
{
    g_autoptr(Workspace) workspace = workspace_open_existing(arguments, NULL, error);
    g_autoptr(Snapshot) snapshot = workspace ? stored_load(workspace, 0, error) : NULL;
    if (!snapshot)
        return FALSE;
    g_autoptr(Value) outputs = root_outputs(snapshot);
    const char *name = arguments->words[0];
    const Value *chosen = name ? value_get(outputs, name) : outputs;
    if (!chosen)
        return fail_unknown(outputs, name, error);

    gboolean reveal = arguments_has(arguments, "show-secrets");
    if (arguments_has(arguments, "json")) {
        g_autoptr(json_t) json = stored_json(chosen, arguments);
        output_json(json);
    } else {
        (name ? values_print_one : values_print_all)(chosen, reveal);
    }
    if (!name && value_count(outputs) == 0)
        output_notice("the stack has no outputs");
    if (name && !reveal && value_has_secret(chosen))
        output_notice("this output is secret; --show-secrets prints it");
    return TRUE;
}
