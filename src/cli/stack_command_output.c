#include "cli/stack_command.h"

#include "base/each.h"
#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/value_json.h"
#include "cli/output.h"
#include "resource/special.h"
#include "resource/urn.h"

#include <unistd.h>

static Value *root_outputs(const Snapshot *snapshot)
{
    FOR_EACH (const Entry, entry, snapshot->entries) {
        if (g_str_equal(entry->type, STACK_TYPE) && !entry->parent && entry->object.outputs)
            return references_flatten(entry->object.outputs);
    }
    return value_new_map();
}

/* A string as it is, and anything else as JSON. */
static char *output_text(const Value *value, const Arguments *arguments)
{
    g_autoptr(Value) shown =
        arguments_has(arguments, "show-secrets") ? value_ref(value) : secrets_hide(value);
    return value_string(shown) ? g_strdup(value_string(shown)) : value_dump(shown);
}

static void print_all(const Value *outputs, const Arguments *arguments)
{
    if (value_count(outputs) == 0)
        output_notice("the stack has no outputs");
    guint widest = 0;
    for (guint i = 0; i < value_count(outputs); i++)
        widest = MAX(widest, strlen(value_key_at(outputs, i)));
    for (guint i = 0; i < value_count(outputs); i++) {
        g_autofree char *text = output_text(value_at(outputs, i), arguments);
        g_autofree char *line = g_strdup_printf("%-*s  %s", widest, value_key_at(outputs, i), text);
        g_autofree char *printable = text_printable(line);
        puts(printable);
    }
}

/* A script gets the exact bytes. */
static void print_one(const Value *value, const Arguments *arguments)
{
    g_autofree char *text = output_text(value, arguments);
    g_autofree char *printable = isatty(STDOUT_FILENO) ? text_printable(text) : NULL;
    puts(printable ? printable : text);
    if (value_has_secret(value) && !arguments_has(arguments, "show-secrets"))
        output_notice("this output is secret; --show-secrets prints it");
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
    g_autoptr(Workspace) workspace = stored_open(arguments, NULL, error);
    g_autoptr(Snapshot) snapshot = workspace ? stored_load(workspace, 0, error) : NULL;
    if (!snapshot)
        return FALSE;
    g_autoptr(Value) outputs = root_outputs(snapshot);
    const char *name = arguments->words[0];
    const Value *chosen = name ? value_get(outputs, name) : outputs;
    if (!chosen)
        return fail_unknown(outputs, name, error);

    if (arguments_has(arguments, "json")) {
        g_autoptr(json_t) json = stored_json(chosen, arguments);
        output_json(json);
    } else {
        (name ? print_one : print_all)(chosen, arguments);
    }
    return TRUE;
}
