#include "ui/model/amendment.h"

#include "base/each.h"

Amendment *amendment_take(Decisions *decisions)
{
    Amendment *amendment = g_new0(Amendment, 1);
    amendment->decisions = decisions;
    return amendment;
}

void amendment_free(Amendment *amendment)
{
    g_clear_pointer(&amendment->decisions, g_array_unref);
    g_clear_pointer(&amendment->outright, g_array_unref);
    g_clear_pointer(&amendment->switched, g_ptr_array_unref);
    g_free(amendment);
}

gboolean resource_can_switch(const PlanResource *resource)
{
    return action_destroys(resource->action) && !resource->component && !resource->superseded;
}

static gboolean is_deleted_first(const PlanResource *resource)
{
    return resource->strategy == STRATEGY_DELETE_FIRST;
}

/* The plan's decisions, less those of `kinds` that name one of `resources` itself. The resources
 * concerned are added to `dropped`. */
static Decisions *decisions_without(const Plan *plan, guint kinds, const GPtrArray *resources,
                                    GHashTable *dropped)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    FOR_EACH (const PlanResource, resource, resources) {
        g_hash_table_insert(names, (gpointer)resource->urn, (gpointer)resource);
        g_hash_table_insert(names, (gpointer)plan_flag_name(plan, resource), (gpointer)resource);
    }
    Decisions *kept = decisions_new();
    for (guint i = 0; i < plan->decisions->len; i++) {
        const Decision *decision = &g_array_index(plan->decisions, Decision, i);
        gpointer named = g_hash_table_lookup(names, decision->name);
        if (named && kinds & 1U << decision->kind)
            g_hash_table_add(dropped, named);
        else
            g_array_append_vals(kept, decision, 1);
    }
    return kept;
}

static void add(Decisions *decisions, DecisionKind kind, const Plan *plan,
                const PlanResource *resource)
{
    Decision decision = {.kind = kind, .name = plan_flag_name(plan, resource)};
    g_array_append_val(decisions, decision);
}

Amendment *propose_switch(const Plan *plan, const PlanResource *lead, const GPtrArray *resources)
{
    gboolean to_delete_first = !is_deleted_first(lead);
    DecisionKind kind = to_delete_first ? DECISION_DELETE_FIRST : DECISION_CREATE_FIRST;
    g_autoptr(GPtrArray) switching = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, resources)
        if (resource_can_switch(resource) && is_deleted_first(resource) != to_delete_first)
            g_ptr_array_add(switching, resource);

    g_autoptr(GHashTable) decided = g_hash_table_new(NULL, NULL);
    guint orders = 1U << DECISION_DELETE_FIRST | 1U << DECISION_CREATE_FIRST;
    Amendment *amendment = amendment_take(decisions_without(plan, orders, switching, decided));
    amendment->strategy = to_delete_first ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
    amendment->switched = g_ptr_array_new();
    amendment->outright = g_array_copy(amendment->decisions);
    gboolean switches_back = g_hash_table_size(decided) > 0;
    FOR_EACH (const PlanResource, resource, switching) {
        g_ptr_array_add(amendment->switched, (gpointer)resource->urn);
        if (to_delete_first || resource->action == ACTION_REPLACE)
            add(amendment->outright, kind, plan, resource);
    }
    if (!switches_back) {
        g_array_unref(amendment->decisions);
        amendment->decisions = g_steal_pointer(&amendment->outright);
    }
    return amendment;
}

Amendment *propose_toggle(const Plan *plan, DecisionKind kind, const GPtrArray *resources)
{
    g_autoptr(GHashTable) decided = g_hash_table_new(NULL, NULL);
    Decisions *decisions = decisions_without(plan, 1U << kind, resources, decided);
    if (g_hash_table_size(decided) < resources->len)
        FOR_EACH (const PlanResource, resource, resources)
            add(decisions, kind, plan, resource);
    return amendment_take(decisions);
}

gboolean amendment_retry(Amendment *amendment, const Plan *answer)
{
    if (!amendment->outright)
        return FALSE;
    FOR_EACH (const char, urn, amendment->switched) {
        const PlanResource *resource = plan_find(answer, urn);
        if (resource && resource_can_switch(resource) &&
            is_deleted_first(resource) != (amendment->strategy == STRATEGY_DELETE_FIRST)) {
            g_array_unref(amendment->decisions);
            amendment->decisions = g_steal_pointer(&amendment->outright);
            return TRUE;
        }
    }
    return FALSE;
}
