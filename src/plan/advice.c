#include "plan/advice.h"

#include "base/each.h"
#include "base/text.h"
#include "resource/urn.h"

static const PlanResource *first_match(const Plan *plan, const char *name)
{
    const PlanResource *found = plan_find(plan, name);
    g_autoptr(GPtrArray) named = found ? NULL : plan_select(plan, name, NULL);
    return found ? found : each_at(named, 0);
}

/* The urn of the resource that a decision names, or else the name itself. */
static const char *advice_urn(const Plan *plan, const char *name)
{
    const PlanResource *resource = first_match(plan, name);
    return resource ? resource->urn : name;
}

char *advice_command(const Plan *plan)
{
    const char *verb = tool_reads_hcl(plan->tool) ? "apply" : "up";
    return g_strdup_printf("%s %s", tool_command(plan->tool),
                           plan->command == COMMAND_DESTROY ? "destroy" : verb);
}

gboolean advice_must_target(const Plan *plan, const PlanResource *resource)
{
    return tool_reads_hcl(plan->tool) && resource->renamed_from;
}

static gboolean has_moves_to_target(const Plan *plan)
{
    FOR_EACH (const PlanResource, resource, plan->updates_records ? plan->resources : NULL)
        if (advice_must_target(plan, resource))
            return TRUE;
    return FALSE;
}

/* No option orders such steps, but two runs do. */
static char *run_first(const Plan *plan, Action op, const char *name)
{
    const PlanResource *resource = first_match(plan, name);
    gboolean half = op == ACTION_DELETE && resource && resource->action == ACTION_REPLACE;
    g_autofree char *command =
        half ? g_strconcat(tool_command(plan->tool), " destroy", NULL) : advice_command(plan);
    g_autofree char *flag = tool_flag(plan->tool, DECISION_TARGET, advice_urn(plan, name));
    return g_strdup_printf("first run %s %s%s%s", command, flag,
                           has_moves_to_target(plan) ? " (and -target both ends of each move)" : "",
                           half ? ", which must also destroy whatever depends on it" : "");
}

static char *order_steps(const Plan *plan, const Decision *order)
{
    if (action_removes(order->op) || action_removes(order->other_op))
        return run_first(plan, order->op, order->name);
    return g_strdup_printf("add %s to the %s of %s", urn_name(order->name),
                           tool_reads_hcl(plan->tool) ? "depends_on" : "dependsOn",
                           urn_name(order->other));
}

static char *order_halves(const Plan *plan, const Decision *decision)
{
    gboolean delete_first = decision->kind == DECISION_DELETE_FIRST;
    const PlanResource *resource = first_match(plan, decision->name);
    if (resource && (resource->action == ACTION_DELETE || resource->action == ACTION_CREATE))
        return delete_first ? run_first(plan, ACTION_DELETE, decision->name)
                            : g_strdup("change nothing, if they can share the key");
    if (!tool_reads_hcl(plan->tool))
        return g_strdup_printf("give %s the option deleteBeforeReplace: %s",
                               urn_name(decision->name), delete_first ? "true" : "false");
    g_autofree char *block = tool_hcl_block(decision->name);
    return g_strdup_printf("give %s lifecycle { create_before_destroy = %s }", block,
                           delete_first ? "false" : "true");
}

static char *ignore_property(const Plan *plan, const Decision *decision)
{
    if (!tool_reads_hcl(plan->tool))
        return g_strdup_printf("add %s to the option ignoreChanges of %s", decision->path,
                               urn_name(decision->name));
    g_autofree char *block = tool_hcl_block(decision->name);
    g_autofree char *path = tool_hcl_path(decision->path);
    return g_strdup_printf("give %s lifecycle { ignore_changes = [%s] }", block, path);
}

static char *pass_flag(const Plan *plan, const Decision *decision)
{
    g_autofree char *command = advice_command(plan);
    g_autofree char *flag = tool_flag(plan->tool, decision->kind, advice_urn(plan, decision->name));
    return flag ? g_strdup_printf("run %s %s", command, flag)
                : g_strdup_printf("run %s with a -target for each other change", command);
}

char *advice_for(const Plan *plan, const Decision *decision)
{
    if (plan->tool == TOOL_BELAY)
        return decision_format(decision);
    switch (decision->kind) {
    case DECISION_DELETE_FIRST:
    case DECISION_CREATE_FIRST:
        return order_halves(plan, decision);
    case DECISION_ORDER:
        return order_steps(plan, decision);
    case DECISION_RENAME:
        if (tool_reads_hcl(plan->tool))
            return g_strdup_printf("add a moved block with from = %s and to = %s", decision->name,
                                   decision->other);
        return g_strdup_printf("add the name %s to the option aliases of %s",
                               urn_name(decision->name), urn_name(decision->other));
    case DECISION_IGNORE:
        return ignore_property(plan, decision);
    default:
        return pass_flag(plan, decision);
    }
}
