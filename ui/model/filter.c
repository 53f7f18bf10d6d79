#include "ui/model/filter.h"

#include "base/each.h"

gboolean filter_is_on(Filter filter)
{
    return filter.actions || filter.hazards;
}

gboolean filter_passes(Filter filter, const PlanResource *resource)
{
    return !filter_is_on(filter) || filter.actions & 1U << resource->action ||
           filter.hazards & resource->hazards;
}

char *filter_describe(Filter filter)
{
    GString *text = g_string_new(filter_is_on(filter) ? "" : "everything");
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (filter.actions & 1U << action)
            g_string_append_printf(text, "%s%s", text->len ? " or " : "", action_name(action));
    for (HazardKind kind = 0; kind < HAZARD_COUNT; kind++)
        if (filter.hazards & 1U << kind)
            g_string_append_printf(text, "%s%s hazard", text->len ? " or " : "", hazard_name(kind));
    return g_string_free(text, FALSE);
}

guint filter_count(Filter filter, const Plan *plan)
{
    guint count = 0;
    FOR_EACH (const PlanResource, resource, plan->resources)
        count += !resource->implicit && filter_passes(filter, resource);
    return count;
}

guint filter_hidden_deletes(Filter filter, const Plan *plan)
{
    guint count = 0;
    FOR_EACH (const PlanStep, step, plan->steps)
        count += step->op == ACTION_DELETE && !filter_passes(filter, step->resource);
    return count;
}
