/* What a plan puts at risk, other than by collisions. */
#include "review/forecast/work.h"

#include "base/each.h"

static gboolean is_behind_an_outage(const Forecast *forecast, const ForeignItem *item)
{
    FOR_EACH (const PlanResource, held, item->held)
        if (goes_down(forecast, held))
            return TRUE;
    return FALSE;
}

/* One hazard for a replace that deletes first and all that go down with it, and one for those
 * that stay and refer to any of them. */
static void add_outage(Forecast *forecast, const PlanResource *root, const GPtrArray *users,
                       gboolean *counted)
{
    g_autoptr(GPtrArray) down = g_ptr_array_new();
    g_autoptr(GPtrArray) stranded = g_ptr_array_new();
    g_ptr_array_add(down, (gpointer)root);
    FOR_EACH (const PlanResource, row, down) {
        FOR_EACH (PlanResource, user, users->pdata[row->index]) {
            if (counted[user->index] || !row_has_new(user) ||
                foreign_item(forecast->foreign, user)->unmanaged)
                continue;
            counted[user->index] = TRUE;
            g_ptr_array_add(goes_down(forecast, user) ? down : stranded, user);
        }
    }
    g_ptr_array_remove_index(down, 0);
    hazard_add_outage(forecast->plan, root, down);
    if (stranded->len > 0)
        hazard_add_stranded(forecast->plan, root, stranded);
}

static void add_strange(Plan *plan, const PlanResource *row)
{
    Hazard *hazard = plan_add_hazard(
        plan, HAZARD_INCOMPLETE, FALSE,
        "belay does not know what the action \"%s\" does to %s, so the steps leave it out",
        row->strange_verb, row->name);
    hazard_name_resource(hazard, row);
}

static GPtrArray *held_by(const Forecast *forecast, const PlanResource *row)
{
    return g_ptr_array_ref(foreign_item(forecast->foreign, row)->held);
}

void risks_find(Forecast *forecast)
{
    g_autoptr(GPtrArray) users = forecast_reverse(forecast, held_by);
    g_autofree gboolean *counted = g_new0(gboolean, users->len);
    FOR_EACH (const ForeignItem, item, forecast->foreign->items) {
        const PlanResource *row = item->row;
        if (row->strange_verb)
            add_strange(forecast->plan, row);
        if (!action_destroys(row->action) || forecast->plan->command == COMMAND_REFRESH)
            continue;
        if (row->protect)
            hazard_add_protected(forecast->plan, row);
        if (row->holds_data && !item->keeps_old && !item->unmanaged)
            hazard_add_data_loss(forecast->plan, row);
        if (goes_down(forecast, row) && !is_behind_an_outage(forecast, item))
            add_outage(forecast, row, users, counted);
    }
}
