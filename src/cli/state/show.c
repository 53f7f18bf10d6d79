/* `belay state ls` and `belay state show`. */
#include "cli/state/commands.h"

#include "base/each.h"
#include "base/value_json.h"
#include "cli/console/output.h"
#include "cli/console/table.h"
#include "cli/state/selection.h"
#include "report/diff.h"
#include "resource/urn.h"
#include "state/entry_format.h"

/* An entry, or the subject of an open operation. */
typedef struct {
    const Entry *entry;
    const char *operation; /* Or NULL. */
} Listed;

static GPtrArray *selected_items(const Selection *selection)
{
    gboolean all = g_hash_table_size(selection->urns) == 0;
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const Entry, entry, selection->snapshot->entries) {
        if (all || selection_has(selection, entry))
            g_ptr_array_add(items, g_memdup2(&(Listed){entry, NULL}, sizeof(Listed)));
    }
    FOR_EACH (const Operation, operation, selection->snapshot->operations) {
        Listed item = {operation->entry, operation_kind_name(operation->kind)};
        if (all || selection_has(selection, operation->entry))
            g_ptr_array_add(items, g_memdup2(&item, sizeof item));
    }
    return items;
}

static char *notes_of(const Listed *item)
{
    if (item->operation)
        return g_strdup_printf("open operation: %s", item->operation);
    const Entry *entry = item->entry;
    const struct {
        gboolean applies;
        const char *text;
    } notes[] = {
        {entry->options.protect, "protected"},
        {entry->external, "read only"},
        {entry->tainted, "tainted"},
        {entry->superseded, "replaced, still to delete"},
        {entry->pending_replacement, "deleted, still to create"},
        {value_count(entry->init_errors) > 0, "half made"},
    };
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (notes[i].applies)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", notes[i].text);
    }
    return g_string_free(text, FALSE);
}

/* The fields of an export, less belay's own, which only a provider or the engine can read. */
static Value *public_fields(const Entry *entry)
{
    Value *fields = entry_to_value(entry);
    value_map_take(fields, "belay", NULL);
    return fields;
}

static void print_json(const GPtrArray *items, const Arguments *arguments, gboolean properties)
{
    putchar('[');
    FOR_EACH (const Listed, item, items) {
        g_autoptr(Value) fields = public_fields(item->entry);
        value_map_take(fields, "name", value_new_string(urn_name(item->entry->urn)));
        if (item->operation)
            value_map_take(fields, "operation", value_new_string(item->operation));
        if (!properties) {
            value_map_take(fields, "inputs", NULL);
            value_map_take(fields, "outputs", NULL);
        }
        output_json_item(stored_json(fields, arguments), item_index, 1);
    }
    puts(items->len > 0 ? "\n]" : "]");
}

static void print_table(const GPtrArray *items)
{
    g_autoptr(Table) table = table_new("NAME", "TYPE", "ID", "NOTES");
    FOR_EACH (const Listed, item, items) {
        const Entry *entry = item->entry;
        g_autofree char *notes = notes_of(item);
        table_add(table, urn_name(entry->urn), type_short_name(entry->type),
                  entry->object.id ? entry->object.id : "", notes);
    }
    table_print(table);
}

static void print_details(const GPtrArray *items)
{
    FOR_EACH (const Listed, item, items) {
        g_autoptr(Styled) out = styled_new();
        g_autofree char *notes = notes_of(item);
        g_autoptr(Value) fields = public_fields(item->entry);
        value_map_take(fields, "type", NULL);
        value_map_take(fields, "custom", NULL);
        if (item_index > 0)
            styled_line(out, 0);
        styled_line(out, 0);
        styled_add(out, ROLE_STRONG, urn_name(item->entry->urn));
        styled_addf(out, ROLE_TYPE, "  %s", item->entry->type);
        if (*notes)
            styled_addf(out, ROLE_WARNING, "  %s", notes);
        value_render(out, fields, 2);
        output_styled(stdout, out);
    }
}

static gboolean print_selection(const Arguments *arguments, gboolean details, GError **error)
{
    g_auto(Selection) selection = {0};
    if (!selection_open(&selection, arguments, arguments->count, error))
        return FALSE;
    g_autoptr(GPtrArray) items = selected_items(&selection);
    if (arguments_has(arguments, "json") || arguments_has(arguments, "show-secrets"))
        print_json(items, arguments, details);
    else if (items->len == 0)
        output_notice("the state is empty");
    else
        (details ? print_details : print_table)(items);

    if (selection.snapshot->operations->len == 0)
        return TRUE;
    g_autofree char *holder = store_lock_holder(selection.workspace->store);
    if (holder)
        output_notice("operations are under way, by %s", holder);
    else
        output_notice("a run was interrupted; `belay state resolve` settles its open operations");
    return TRUE;
}

gboolean state_ls_run(const Arguments *arguments, GError **error)
{
    return print_selection(arguments, FALSE, error);
}

gboolean state_show_run(const Arguments *arguments, GError **error)
{
    return print_selection(arguments, TRUE, error);
}
