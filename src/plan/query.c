/* Questions about a sealed plan. */
#include "plan/plan.h"

#include "base/each.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"

#define MAX_CANDIDATES 20

const PlanResource *plan_find(const Plan *plan, const char *urn)
{
    const PlanResource *resource = g_hash_table_lookup(plan->by_urn, urn);
    return resource || !urn ? resource : g_hash_table_lookup(plan->by_urn, intern(urn));
}

static char *list_candidates(const Plan *plan, const GPtrArray *resources)
{
    GString *text = g_string_new(NULL);
    guint count = 0;
    FOR_EACH (const PlanResource, resource, resources)
        if (!resource->implicit && count++ < MAX_CANDIDATES)
            g_string_append_printf(text, "\n  %s", plan_flag_name(plan, resource));
    if (count > MAX_CANDIDATES)
        g_string_append_printf(text, "\n  and %u more", count - MAX_CANDIDATES);
    return g_string_free(text, FALSE);
}

static void refuse_unknown(const Plan *plan, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const PlanResource, resource, plan->resources)
        if (!resource->implicit)
            g_ptr_array_add(names, (gpointer)resource->name);
    g_ptr_array_add(names, NULL);

    g_autofree char *suggestion = text_suggest(pattern, (const char *const *)names->pdata);
    g_autofree char *candidates = list_candidates(plan, plan->resources);
    fail_with(error, BELAY_ERROR_USAGE, "no resource is named \"%s\"%s%s%s", pattern, suggestion,
              *candidates ? "\nThe stack has:" : "", candidates);
}

/* A resource with this URN, or with this name if that means one URN. */
static const PlanResource *find_named(const Plan *plan, const char *name)
{
    const PlanResource *resource = plan_find(plan, name);
    return resource ? resource : g_hash_table_lookup(plan->by_name, intern(name));
}

GPtrArray *plan_select(const Plan *plan, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    const PlanResource *named = name_is_glob(pattern) ? NULL : find_named(plan, pattern);
    if (named && !named->implicit && !g_hash_table_contains(plan->shared_urns, named->urn)) {
        g_ptr_array_add(matches, (gpointer)named);
        return g_steal_pointer(&matches);
    }

    gboolean ambiguous = FALSE;
    FOR_EACH (PlanResource, resource, plan->resources) {
        if (resource->implicit || !name_matches(pattern, resource->name, resource->urn))
            continue;
        g_ptr_array_add(matches, resource);
        ambiguous |= resource->urn != ((const PlanResource *)matches->pdata[0])->urn;
    }
    if (matches->len == 0) {
        refuse_unknown(plan, pattern, error);
        return NULL;
    }
    if (ambiguous && !name_is_glob(pattern)) {
        g_autofree char *candidates = list_candidates(plan, matches);
        fail_with(error, BELAY_ERROR_USAGE, "\"%s\" is ambiguous; name one of these:%s", pattern,
                  candidates);
        return NULL;
    }
    return g_steal_pointer(&matches);
}

gboolean plan_names_one(const Plan *plan, const char *name)
{
    return find_named(plan, name) != NULL;
}

const char *plan_flag_name(const Plan *plan, const PlanResource *resource)
{
    gpointer named = NULL;
    gboolean is_known = g_hash_table_lookup_extended(plan->by_name, resource->name, NULL, &named);
    return is_known && !named ? resource->urn : resource->name;
}

gboolean plan_only_reports(const Plan *plan, const PlanResource *resource)
{
    return plan->command == COMMAND_REFRESH && resource->action == ACTION_SAME &&
           resource->drift != ACTION_SAME;
}

gboolean resource_updates_import(const PlanResource *resource)
{
    return resource->action == ACTION_IMPORT && resource->apply_step &&
           resource->apply_step->op == ACTION_UPDATE;
}

gboolean plan_has_changes(const Plan *plan)
{
    guint changed = 0;
    for (Action action = ACTION_SAME + 1; action < ACTION_COUNT; action++)
        changed += plan->summary[action];
    return changed > 0 || plan->steps->len > 0 || plan->updates_records ||
           each_at(plan->output_changes, 0) != NULL;
}

gboolean plan_has_errors(const Plan *plan)
{
    return diagnostics_have_error(plan->diagnostics);
}

gboolean plan_is_blocked(const Plan *plan)
{
    const Hazard *worst = each_at(plan->hazards, 0);
    return worst && worst->blocking;
}

char *plan_format_decisions(const Plan *plan, const Decisions *decisions)
{
    g_autofree char *flags = decisions_format(decisions);
    return g_strconcat(flags, *flags && plan->target_dependents ? " --target-dependents" : "",
                       NULL);
}
