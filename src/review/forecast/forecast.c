#include "review/forecast/work.h"

#include "base/each.h"
#include "base/error.h"

static void forecast_clear(Forecast *forecast)
{
    foreign_free(forecast->foreign);
    choices_free(forecast->choices);
    g_clear_pointer(&forecast->precedence, precedence_free);
    g_clear_pointer(&forecast->dag, dag_free);
    g_free(forecast->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forecast, forecast_clear)

GPtrArray *forecast_reverse(const Forecast *forecast,
                            GPtrArray *(*edges)(const Forecast *, const PlanResource *))
{
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < forecast->plan->resources->len; i++)
        g_ptr_array_add(sources, g_ptr_array_new());
    FOR_EACH (PlanResource, row, forecast->plan->resources) {
        g_autoptr(GPtrArray) targets = edges(forecast, row);
        FOR_EACH (const PlanResource, target, targets)
            g_ptr_array_add(sources->pdata[target->index], row);
    }
    return sources;
}

static const PlanResource *select_one(const Plan *plan, const char *name, Action action,
                                      GError **error)
{
    const PlanResource *row = plan_find(plan, name);
    if (!row) {
        g_autoptr(GPtrArray) rows = plan_select(plan, name, error);
        if (!rows)
            return NULL;
        row = rows->len == 1 ? rows->pdata[0] : NULL;
    }
    if (row && row->action == action && !row->superseded)
        return row;
    fail_with(error, BELAY_ERROR_USAGE, "a rename joins one delete and one create, and %s is no %s",
              name, action_name(action));
    return NULL;
}

/* For each stated row, the other one of its rename. */
static gboolean pair_renames(const Plan *stated, const Decisions *decisions,
                             const PlanResource **partners, GError **error)
{
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *rename = &g_array_index(decisions, Decision, i);
        if (rename->kind != DECISION_RENAME)
            continue;
        const PlanResource *old = select_one(stated, rename->name, ACTION_DELETE, error);
        const PlanResource *new =
            old ? select_one(stated, rename->other, ACTION_CREATE, error) : NULL;
        if (!new)
            return FALSE;
        if (old->type != new->type || partners[old->index] || partners[new->index])
            return fail_with(
                error, BELAY_ERROR_USAGE, "%s cannot become %s: %s", old->name, new->name,
                old->type != new->type ? "their types differ" : "one is already renamed");
        partners[old->index] = new;
        partners[new->index] = old;
    }
    return TRUE;
}

static void copy_edges(GPtrArray *edges, const GPtrArray *stated, ForeignItem *const *copies,
                       const PlanResource *self)
{
    FOR_EACH (const PlanResource, row, stated)
        if (copies[row->index]->row != self)
            g_ptr_array_add(edges, copies[row->index]->row);
}

static gboolean copy_items(Forecast *forecast, const Foreign *stated, GError **error)
{
    g_autofree const PlanResource **partners = g_new0(const PlanResource *, stated->items->len);
    g_autofree ForeignItem **copies = g_new0(ForeignItem *, stated->items->len);
    if (!pair_renames(stated->plan, choices_decisions(forecast->choices), partners, error))
        return FALSE;
    FOR_EACH (const ForeignItem, item, stated->items) {
        const PlanResource *partner = partners[item_index];
        if (partner && item->row->action == ACTION_DELETE)
            continue;
        copies[item_index] = foreign_add_copy(forecast->foreign, item);
        if (partner) {
            copies[partner->index] = copies[item_index];
            edit_rename(copies[item_index], foreign_item(stated, partner));
        }
    }
    FOR_EACH (const ForeignItem, item, stated->items) {
        ForeignItem *copy = copies[item_index];
        copy_edges(copy->held, item->held, copies, copy->row);
        if (copy->row->urn == item->row->urn)
            copy_edges(copy->row->dependencies, item->row->dependencies, copies, copy->row);
    }
    /* Until it is sealed, a plan finds the last row that has a URN. */
    FOR_EACH (PlanResource, row, forecast->plan->resources)
        if (!row->superseded)
            g_hash_table_insert(forecast->plan->by_urn, (gpointer)row->urn, row);
    return TRUE;
}

static void copy_head(Plan *plan, const Plan *stated, const Decisions *decisions)
{
    plan->command = stated->command;
    plan->partial = stated->partial;
    plan->refreshed = stated->refreshed;
    g_array_append_vals(plan->decisions, decisions->data, decisions->len);
    g_ptr_array_unref(plan->output_changes);
    plan->output_changes = g_ptr_array_ref(stated->output_changes);
    diagnostics_extend(plan->diagnostics, stated->diagnostics);
    FOR_EACH (const Hazard, hazard, stated->hazards)
        plan_add_hazard(plan, hazard->kind, hazard->blocking, "%s", hazard->message);
}

static gboolean add_steps(Forecast *forecast, GError **error)
{
    if (!choices_check(forecast->choices, forecast->plan, NULL, error))
        return FALSE;
    edits_apply(forecast);
    targets_apply(forecast);
    if (!strategies_settle(forecast, error) || !order_steps(forecast, error))
        return FALSE;
    clashes_find(forecast);
    risks_find(forecast);
    sequence_graph(forecast->plan, forecast->dag, forecast->nodes);
    return TRUE;
}

/* This does not hang on any decision, so it is done once. */
static void consult_catalog(Foreign *stated, const Catalog *catalog)
{
    if (stated->is_catalogued)
        return;
    FOR_EACH (ForeignItem, item, stated->items)
        item->row->holds_data = catalog_holds_data(catalog, item->row->type);
    if (!stated->plan->partial)
        clashes_find_keys(stated, catalog);
    stated->is_catalogued = TRUE;
}

Plan *forecast_plan(Foreign *stated, const Decisions *decisions, const Catalog *catalog,
                    GError **error)
{
    consult_catalog(stated, catalog);
    const Plan *source = stated->plan;
    g_auto(Forecast) forecast = {
        .foreign = foreign_new(source->tool, source->project, source->stack),
        .choices = choices_new(source->partial ? NULL : decisions),
        .catalog = catalog,
    };
    Plan *plan = forecast.plan = forecast.foreign->plan;
    copy_head(plan, source, choices_decisions(forecast.choices));
    if (!copy_items(&forecast, stated, error))
        return NULL;
    FOR_EACH (const PlanResource, row, plan->resources)
        plan->updates_records |= row->renamed_from || plan_only_reports(plan, row);
    if (!plan->partial && !add_steps(&forecast, error))
        return NULL;
    plan_seal(plan);
    return plan_ref(plan);
}
