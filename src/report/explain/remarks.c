#include "report/explain/remarks.h"

#include "base/secrets.h"
#include "plan/advice.h"
#include "report/explain.h"
#include "resource/urn.h"

static void add_flag(Styled *out, const Plan *plan, const Decision *decision)
{
    g_autofree char *flag = advice_for(plan, decision);
    styled_add(out, ROLE_ACCENT, flag);
}

/* Never suggests writing the live value into the code: the stored value would then differ from
 * it, and the replace would only move to the plan without refresh. */
void remark_on_drift(Styled *out, const Plan *plan, const PlanResource *root, const Cause *cause,
                     guint indent)
{
    if (plan->command != COMMAND_UP)
        return;
    if (cause->needs_refresh) {
        styled_say(out, indent, ROLE_WARNING, "Only refresh shows this: ");
        styled_addf(out, ROLE_TEXT, "a plan with %srefresh=false would not see it.",
                    tool_reads_hcl(plan->tool) ? "-" : "--");
    }
    if (cause->kind != CAUSE_DRIFT || !cause->path || secrets_appear_in(cause->path))
        return;
    styled_say(out, indent, ROLE_TEXT, "To leave it as it is now: ");
    add_flag(out, plan,
             &(Decision){
                 .kind = DECISION_IGNORE, .name = plan_flag_name(plan, root), .path = cause->path});
}

static char *order_reason(const Plan *plan, const PlanResource *resource)
{
    static const char *const options[TOOL_COUNT] = {
        [TOOL_BELAY] = "its option deleteBeforeReplace says so",
        [TOOL_OPENTOFU] = "it or a dependent has create_before_destroy",
        [TOOL_TERRAFORM] = "it or a dependent has create_before_destroy",
        [TOOL_PULUMI] = "its provider or its option deleteBeforeReplace says so",
    };
    const PlanResource *other = resource->chosen_for ? plan_find(plan, resource->chosen_for) : NULL;
    const char *name = other ? other->name : "another resource";
    switch (resource->chosen_by) {
    case CHOSEN_BY_PROVIDER:
        return g_strdup("the provider asks for it");
    case CHOSEN_BY_OPTION:
        return g_strdup(options[plan->tool]);
    case CHOSEN_BY_DEPENDENT:
        return g_strdup_printf("%s is created first, and needs the new %s", name, resource->name);
    case CHOSEN_BY_CASCADE:
        return g_strdup_printf("%s is deleted first, and cannot go while %s holds it", name,
                               resource->name);
    case CHOSEN_BY_COLLISION:
        if (plan->tool != TOOL_BELAY)
            return g_strdup_printf("that is the default for %s; create first would collide",
                                   tool_title(plan->tool));
        if (!other || other->urn == resource->urn)
            return g_strdup("the old and the new one would share a unique key");
        return g_strdup_printf("%s needs a unique key that the old %s holds", name, resource->name);
    case CHOSEN_BY_OPERATOR:
        return g_strdup("you chose it");
    default:
        return g_strdup_printf("that is the default for %s",
                               plan->tool == TOOL_BELAY ? "its provider" : tool_title(plan->tool));
    }
}

void remark_on_order(Styled *out, const Plan *plan, const PlanResource *resource)
{
    gboolean delete_first = resource->strategy == STRATEGY_DELETE_FIRST;
    g_autofree char *reason = order_reason(plan, resource);
    styled_line(out, 0)->hang = 2;
    styled_add(out, ROLE_STRONG, explain_order(resource, delete_first));
    styled_addf(out, ROLE_TEXT, ", because %s.", reason);
    /* These orders follow from another resource's, or from a key: the flag is no simple way out. */
    if (resource->action != ACTION_REPLACE || resource->chosen_by > CHOSEN_BY_OPTION)
        return;
    styled_add(out, ROLE_TEXT, " To switch: ");
    add_flag(out, plan,
             &(Decision){.kind = delete_first ? DECISION_CREATE_FIRST : DECISION_DELETE_FIRST,
                         .name = plan_flag_name(plan, resource)});
}

void remark_on_renames(Styled *out, const Plan *plan, const PlanResource *resource)
{
    if (resource->renamed_from) {
        const char *old_name = urn_name(resource->renamed_from);
        styled_line(out, 0)->hang = 2;
        styled_add(out, ROLE_TEXT, "The state knows it as ");
        styled_add(out, ROLE_STRONG,
                   g_str_equal(old_name, resource->name) ? resource->renamed_from : old_name);
        styled_add(out, ROLE_TEXT, ".");
    }
    const PlanResource *twin = resource->rename_to ? plan_find(plan, resource->rename_to) : NULL;
    if (!twin)
        return;
    styled_line(out, 0)->hang = 2;
    styled_addf(out, ROLE_TEXT, "The new %s could be this same resource. To keep it: ", twin->name);
    add_flag(out, plan,
             &(Decision){.kind = DECISION_RENAME,
                         .name = plan_flag_name(plan, resource),
                         .other = plan_flag_name(plan, twin)});
}

void remark_on_doubt(Styled *out, const PlanResource *resource)
{
    if (resource->action != ACTION_REPLACE || resource->certain)
        return;
    styled_line(out, 0)->hang = 2;
    styled_add(out, ROLE_UNKNOWN, "Not certain: ");
    styled_add(out, ROLE_TEXT,
               "the value is known only during the run. If it is unchanged, there is no replace.");
}
