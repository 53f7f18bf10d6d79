/* How a switch of one replace's order spreads, by each tool's rules. */
#include "review/forecast/work.h"

#include "base/each.h"
#include "base/error.h"

static void set_order(PlanResource *row, Strategy strategy, ChosenBy by, const PlanResource *other)
{
    row->strategy = strategy;
    row->chosen_by = by;
    row->chosen_for = other ? other->urn : NULL;
}

static gboolean refuse(const Forecast *forecast, const PlanResource *row, const PlanResource *other,
                       GError **error)
{
    const char *verb = other->strategy == STRATEGY_CREATE_FIRST ? "creates" : "deletes";
    return fail_with(error, BELAY_ERROR_DECIDE,
                     "%s %s %s first for as long as it %s %s first; switch that one too",
                     tool_title(forecast->plan->tool), verb, row->name, verb, other->name);
}

/* create_before_destroy is set on a block, so it holds for all of its instances. */
static void switch_block(Forecast *forecast, const ForeignItem *item, Strategy strategy)
{
    FOR_EACH (const PlanResource, stated, item->siblings) {
        PlanResource *sibling = (PlanResource *)plan_find(forecast->plan, stated->urn);
        if (sibling && sibling->action == ACTION_REPLACE)
            set_order(sibling, strategy, CHOSEN_BY_OPERATOR, NULL);
    }
}

static void apply_choices(Forecast *forecast)
{
    FOR_EACH (const ForeignItem, item, forecast->foreign->items) {
        PlanResource *row = item->row;
        Strategy asked = choices_strategy(forecast->choices, row->name, row->urn);
        gboolean is_moved = row->action == ACTION_DELETE && asked == STRATEGY_DELETE_FIRST;
        if (asked == STRATEGY_NONE || (row->action != ACTION_REPLACE && !is_moved))
            continue;
        if (!is_moved && (row->chosen_by != CHOSEN_BY_OPERATOR || row->strategy != asked))
            switch_block(forecast, item, asked);
        set_order(row, asked, CHOSEN_BY_OPERATOR, NULL);
    }
}

/* Create-first spreads to all that a resource depends on, even through what does not change. */
static gboolean spread_create_first(Forecast *forecast, GError **error)
{
    g_autofree const PlanResource **asker =
        g_new0(const PlanResource *, forecast->plan->resources->len);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    FOR_EACH (PlanResource, row, forecast->plan->resources) {
        if (row->strategy == STRATEGY_CREATE_FIRST) {
            asker[row->index] = row;
            g_ptr_array_add(queue, row);
        }
    }
    FOR_EACH (const PlanResource, row, queue) {
        FOR_EACH (PlanResource, needed, row->dependencies) {
            if (asker[needed->index])
                continue;
            g_ptr_array_add(queue, needed);
            asker[needed->index] = asker[row->index];
            if (needed->action == ACTION_REPLACE && needed->chosen_by == CHOSEN_BY_OPERATOR)
                return refuse(forecast, needed, asker[row->index], error);
            if (needed->action == ACTION_REPLACE &&
                asker[row->index]->chosen_by == CHOSEN_BY_OPERATOR)
                set_order(needed, STRATEGY_CREATE_FIRST, CHOSEN_BY_DEPENDENT, asker[row->index]);
        }
    }
    return TRUE;
}

static gboolean is_forced_by(const PlanResource *row, const PlanResource *upstream)
{
    FOR_EACH (const Cause, cause, row->action == ACTION_REPLACE ? row->causes : NULL)
        if (cause->upstream == upstream->urn)
            return TRUE;
    return FALSE;
}

/* Delete-first takes down each dependent that is replaced on its account. */
static gboolean cascade_delete_first(Forecast *forecast, GError **error)
{
    g_autoptr(GPtrArray) downstream = forecast_reverse(forecast, upstream_rows);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    FOR_EACH (PlanResource, row, forecast->plan->resources) {
        if (row->chosen_by == CHOSEN_BY_CASCADE && row->action == ACTION_REPLACE)
            set_order(row, STRATEGY_CREATE_FIRST, CHOSEN_BY_DEFAULT, NULL);
        if (row->action == ACTION_REPLACE && row->strategy == STRATEGY_DELETE_FIRST)
            g_ptr_array_add(queue, row);
    }
    FOR_EACH (const PlanResource, held, queue) {
        FOR_EACH (PlanResource, row, downstream->pdata[held->index]) {
            if (row->strategy != STRATEGY_CREATE_FIRST || !is_forced_by(row, held))
                continue;
            if (row->chosen_by == CHOSEN_BY_OPERATOR)
                return refuse(forecast, row, held, error);
            set_order(row, STRATEGY_DELETE_FIRST, CHOSEN_BY_CASCADE, held);
            g_ptr_array_add(queue, row);
        }
    }
    return TRUE;
}

gboolean strategies_settle(Forecast *forecast, GError **error)
{
    if (choices_decisions(forecast->choices)->len == 0)
        return TRUE;
    apply_choices(forecast);
    return tool_reads_hcl(forecast->plan->tool) ? spread_create_first(forecast, error)
                                                : cascade_delete_first(forecast, error);
}
