/* What plan_seal() derives from a plan's resources, steps and hazards. */
#include "plan/plan.h"

#include "base/each.h"
#include "plan/routes.h"

static void index_resource(Plan *plan, PlanResource *resource)
{
    if (!resource->superseded && g_hash_table_contains(plan->shared_urns, resource->urn))
        g_hash_table_insert(plan->by_urn, (gpointer)resource->urn, resource);
    if (resource->implicit)
        return;

    plan->summary[resource->action] += !plan_only_reports(plan, resource);
    FOR_EACH (PlanResource, dependency, resource->dependencies)
        g_ptr_array_add(dependency->dependents, resource);
}

static void index_steps(Plan *plan)
{
    guint last_early_wave = 0;
    FOR_EACH (PlanStep, step, plan->steps) {
        PlanResource *resource = plan->resources->pdata[step->resource->index];
        if (action_removes(step->op))
            resource->delete_step = step;
        else
            resource->apply_step = step;

        step->wave = MAX(step->wave, step->last ? last_early_wave + 1 : 1);
        for (guint i = 0; i < step->wait_count; i++)
            if (step->waits[i].reason != WAIT_SHARED)
                step->wave = MAX(step->wave, plan_step(plan, step->waits[i].step)->wave + 1);
        if (!step->last)
            last_early_wave = MAX(last_early_wave, step->wave);
    }
}

static int compare_hazards(gconstpointer left, gconstpointer right)
{
    const Hazard *a = *(const Hazard *const *)left;
    const Hazard *b = *(const Hazard *const *)right;
    if (a->blocking != b->blocking)
        return b->blocking - a->blocking;
    return a->averted != b->averted ? a->averted - b->averted : (int)a->kind - (int)b->kind;
}

static void index_hazards(Plan *plan)
{
    g_ptr_array_sort(plan->hazards, compare_hazards);
    FOR_EACH (const Hazard, hazard, plan->hazards) {
        FOR_EACH (PlanResource, resource, hazard->resources) {
            resource->hazards |= 1U << hazard->kind;
            resource->blocked |= hazard->blocking;
        }
    }
}

void plan_seal(Plan *plan)
{
    FOR_EACH (PlanResource, resource, plan->resources)
        index_resource(plan, resource);
    index_steps(plan);
    index_hazards(plan);
    routes_find(plan);
    diagnostics_sort(plan->diagnostics);
}
