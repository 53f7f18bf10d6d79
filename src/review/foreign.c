#include "review/foreign.h"

#include "base/each.h"

static void item_free(gpointer data)
{
    ForeignItem *item = data;
    value_unref(item->before);
    value_unref(item->after);
    value_unref(item->old_state);
    g_clear_pointer(&item->lesser_causes, g_ptr_array_unref);
    g_clear_pointer(&item->siblings, g_ptr_array_unref);
    g_clear_pointer(&item->old_keys, g_ptr_array_unref);
    g_clear_pointer(&item->new_keys, g_ptr_array_unref);
    g_ptr_array_unref(item->held);
    g_free(item);
}

Foreign *foreign_new(Tool tool, const char *project, const char *stack)
{
    Foreign *foreign = g_new(Foreign, 1);
    *foreign = (Foreign){.plan = plan_new(COMMAND_UP, project, stack),
                         .items = g_ptr_array_new_with_free_func(item_free)};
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

static ForeignItem *add_item(Foreign *foreign, PlanResource *row)
{
    ForeignItem *item = g_new0(ForeignItem, 1);
    item->row = row;
    item->held = g_ptr_array_new();
    g_ptr_array_add(foreign->items, item);
    return item;
}

ForeignItem *foreign_add(Foreign *foreign, const char *urn, const char *name, const char *type,
                         Action action)
{
    return add_item(foreign, plan_add_resource(foreign->plan, urn, name, type, action));
}

static GPtrArray *share(GPtrArray *array)
{
    return array ? g_ptr_array_ref(array) : NULL;
}

static PlanResource *copy_row(Plan *plan, const PlanResource *source)
{
    PlanResource *row =
        plan_add_interned(plan, source->urn, source->name, source->type, source->action);
    const PlanResource blank = *row;
    *row = *source;
    row->index = blank.index;
    row->dependencies = blank.dependencies;
    row->dependents = blank.dependents;
    row->id = g_strdup(source->id);
    row->inputs = value_ref(source->inputs);
    row->outputs = value_ref(source->outputs);
    row->changes = share(source->changes);
    row->causes = share(source->causes);
    return row;
}

ForeignItem *foreign_add_copy(Foreign *foreign, const ForeignItem *source)
{
    ForeignItem *item = add_item(foreign, copy_row(foreign->plan, source->row));
    *item = (ForeignItem){
        .row = item->row,
        .before = value_ref(source->before),
        .after = value_ref(source->after),
        .old_state = value_ref(source->old_state),
        .lesser_causes = share(source->lesser_causes),
        .held = item->held,
        .siblings = share(source->siblings),
        .old_keys = share(source->old_keys),
        .new_keys = share(source->new_keys),
        .old_provider = source->old_provider,
        .new_provider = source->new_provider,
        .keeps_old = source->keeps_old,
        .adopts_new = source->adopts_new,
        .unmanaged = source->unmanaged,
    };
    return item;
}

ForeignItem *foreign_item(const Foreign *foreign, const PlanResource *row)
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
