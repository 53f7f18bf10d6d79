#include "review/foreign.h"

#include "base/each.h"
#include "base/value_json.h"
#include "report/diff/conceal.h"

static void item_free(gpointer data)
{
    Item *item = data;
    value_unref(item->before);
    value_unref(item->after);
    value_unref(item->old_state);
    g_clear_pointer(&item->lesser_causes, g_ptr_array_unref);
    g_clear_pointer(&item->siblings, g_ptr_array_unref);
    g_ptr_array_unref(item->held);
    g_free(item);
}

Foreign *foreign_new(Tool tool, const char *project, const char *stack)
{
    Foreign *foreign = g_new(Foreign, 1);
    *foreign =
        (Foreign){plan_new(COMMAND_UP, project, stack), g_ptr_array_new_with_free_func(item_free)};
    foreign->plan->tool = tool;
    foreign->plan->refreshed = TRUE;
    return foreign;
}

void foreign_free(Foreign *foreign)
{
    g_ptr_array_unref(foreign->items);
    plan_unref(foreign->plan);
    g_free(foreign);
}

Item *foreign_add(Foreign *foreign, const char *urn, const char *name, const char *type,
                  Action action)
{
    Item *item = g_new0(Item, 1);
    item->row = plan_add_resource(foreign->plan, urn, name, type, action);
    item->held = g_ptr_array_new();
    g_ptr_array_add(foreign->items, item);
    return item;
}

Item *foreign_item(const Foreign *foreign, const PlanResource *row)
{
    return foreign->items->pdata[row->index];
}

gboolean row_has_old(const PlanResource *row)
{
    return row->action != ACTION_CREATE && row->action != ACTION_READ;
}

gboolean row_has_new(const PlanResource *row)
{
    return !action_removes(row->action);
}

void rows_tidy(GPtrArray *rows, const PlanResource *self)
{
    if (rows->len == 0)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int kept = 0;
    FOR_EACH (PlanResource, row, rows)
        if (row != self && g_hash_table_add(seen, row))
            rows->pdata[kept++] = row;
    g_ptr_array_set_size(rows, kept);
}

gboolean values_differ_in_spelling(const Value *before, const Value *after)
{
    const char *text = value_string(before);
    return value_is_unset(after) && !value_bool(before) && value_number(before) == 0 &&
           value_count(before) == 0 && (!text || !*text);
}

void narrow_to_difference(const Value **before, const Value **after)
{
    FOR_EACH_VALUE (old, *before) {
        const char *key = value_key_at(*before, old_index);
        const Value *new = key ? value_get(*after, key) : value_at(*after, old_index);
        if (!value_equal(old, new)) {
            *after = value_kind(*after) == VALUE_UNKNOWN ? *after : new;
            *before = old;
            narrow_to_difference(before, after);
            return;
        }
    }
}

char *describe_change(const char *path, const char *where, const Value *before, const Value *after)
{
    Value *sides[] = {value_ref(before), value_ref(after)};
    conceal_versions(sides, G_N_ELEMENTS(sides));
    g_autoptr(Value) from = sides[0];
    g_autoptr(Value) to = sides[1];
    g_autofree char *label = conceal_label(path);
    g_autofree char *old_text = value_brief(from);
    g_autofree char *new_text = value_brief(to);
    if (g_str_equal(old_text, new_text))
        return g_strdup_printf("%s changed %s", label, where);
    return g_strdup_printf("%s changed %s, %s → %s", label, where, old_text, new_text);
}

const char *text_in(const Value *map, const char *key)
{
    return value_string(value_get(map, key));
}

gboolean text_is(const Value *map, const char *key, const char *text)
{
    return g_strcmp0(text_in(map, key), text) == 0;
}
