#include "ui/model/proposal.h"

#include "base/each.h"

Proposal *proposal_take(Decisions *decisions)
{
    Proposal *proposal = g_new0(Proposal, 1);
    proposal->decisions = decisions;
    return proposal;
}

void proposal_free(Proposal *proposal)
{
    g_clear_pointer(&proposal->decisions, g_array_unref);
    g_clear_pointer(&proposal->outright, g_array_unref);
    g_clear_pointer(&proposal->switched, g_ptr_array_unref);
    g_free(proposal);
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
static Decisions *others(const Plan *plan, guint kinds, const GPtrArray *resources,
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

Proposal *propose_switch(const Plan *plan, const PlanResource *lead, const GPtrArray *resources)
{
    gboolean to_delete_first = !is_deleted_first(lead);
    DecisionKind kind = to_delete_first ? DECISION_DELETE_FIRST : DECISION_CREATE_FIRST;
    g_autoptr(GPtrArray) switching = g_ptr_array_new();
    FOR_EACH (PlanResource, resource, resources)
        if (resource_can_switch(resource) && is_deleted_first(resource) != to_delete_first)
            g_ptr_array_add(switching, resource);

    g_autoptr(GHashTable) decided = g_hash_table_new(NULL, NULL);
    guint orders = 1U << DECISION_DELETE_FIRST | 1U << DECISION_CREATE_FIRST;
    Proposal *proposal = proposal_take(others(plan, orders, switching, decided));
    proposal->strategy = to_delete_first ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
    proposal->switched = g_ptr_array_new();
    proposal->outright = g_array_copy(proposal->decisions);
    gboolean switches_back = g_hash_table_size(decided) > 0;
    FOR_EACH (const PlanResource, resource, switching) {
        g_ptr_array_add(proposal->switched, (gpointer)resource->urn);
        if (to_delete_first || resource->action == ACTION_REPLACE)
            add(proposal->outright, kind, plan, resource);
    }
    if (!switches_back) {
        g_array_unref(proposal->decisions);
        proposal->decisions = g_steal_pointer(&proposal->outright);
    }
    return proposal;
}

Proposal *propose_toggle(const Plan *plan, DecisionKind kind, const GPtrArray *resources)
{
    g_autoptr(GHashTable) decided = g_hash_table_new(NULL, NULL);
    Decisions *decisions = others(plan, 1U << kind, resources, decided);
    if (g_hash_table_size(decided) < resources->len)
        FOR_EACH (const PlanResource, resource, resources)
            add(decisions, kind, plan, resource);
    return proposal_take(decisions);
}

gboolean proposal_retry(Proposal *proposal, const Plan *answer)
{
    if (!proposal->outright)
        return FALSE;
    FOR_EACH (const char, urn, proposal->switched) {
        const PlanResource *resource = plan_find(answer, urn);
        if (resource && resource_can_switch(resource) &&
            is_deleted_first(resource) != (proposal->strategy == STRATEGY_DELETE_FIRST)) {
            g_array_unref(proposal->decisions);
            proposal->decisions = g_steal_pointer(&proposal->outright);
            return TRUE;
        }
    }
    return FALSE;
}
