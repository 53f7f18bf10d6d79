/* What happens to a resource, and what each of its steps waits for. */
#include "report/explain.h"

#include "base/text.h"
#include "resource/urn.h"

enum {
    OP_WIDTH = 7,
    SHOWN_WAITS = 20,
};

static const char *plain_verdict(const PlanResource *resource)
{
    switch (resource->action) {
    case ACTION_CREATE:
        return "will be created";
    case ACTION_UPDATE:
        if (resource->imported)
            return "will be imported and updated";
        return resource->renamed_from ? "will be renamed and updated" : "will be updated";
    case ACTION_REPLACE:
        return resource->certain ? "will be replaced" : "may be replaced";
    case ACTION_DELETE:
        return resource->superseded ? "was replaced earlier; the old one will be deleted"
                                    : "will be deleted";
    case ACTION_IMPORT:
        return resource_updates_import(resource) ? "will be imported and updated"
                                                 : "will be imported";
    case ACTION_READ:
        return "will be read";
    case ACTION_FORGET:
        return "will leave the state; nothing is deleted";
    case ACTION_UNDETERMINED:
        return "is undetermined until the run";
    default:
        break;
    }
    if (resource->excluded)
        return "is left out of this plan";
    if (resource->drift != ACTION_SAME && resource->causes)
        return "has drifted; only the state changes";
    return resource->renamed_from ? "will be renamed, in the state only" : "is unchanged";
}

char *explain_verdict(const PlanResource *resource)
{
    if (resource->interrupted)
        return g_strdup("has an interrupted operation to settle");
    if (resource->strange_verb)
        return g_strdup_printf("has the action \"%s\", which belay does not know",
                               resource->strange_verb);
    GString *verdict = g_string_new(plain_verdict(resource));
    if (resource->strategy == STRATEGY_DELETE_FIRST && resource->action == ACTION_DELETE)
        g_string_append(verdict, " before the creates");
    else if (resource->strategy != STRATEGY_NONE && resource->action == ACTION_REPLACE)
        g_string_append(verdict, resource->strategy == STRATEGY_DELETE_FIRST ? ", delete first"
                                                                             : ", create first");
    return g_string_free(verdict, FALSE);
}

const char *explain_order(const PlanResource *resource, gboolean delete_first)
{
    if (delete_first)
        return "Delete first";
    return resource->action == ACTION_DELETE ? "Delete last" : "Create first";
}

void explain_source(Styled *out, Position source)
{
    g_autofree char *text = position_format(source);
    if (!text)
        return;
    styled_add(out, ROLE_TEXT, "  ");
    styled_add(out, ROLE_SOURCE, text);
}

void explain_resource(Styled *out, const PlanResource *resource)
{
    Role role = action_role(resource->action);
    g_autofree char *verdict = explain_verdict(resource);
    styled_addf(out, role, "%s ", action_glyph(resource->action));
    styled_add(out, ROLE_STRONG, resource->name);
    styled_addf(out, ROLE_TYPE, "  %s  ", type_short_name(resource->type));
    styled_add(out, role, verdict);
    if (resource->blocked)
        styled_add(out, ROLE_DANGER, "  (blocked)");
}

void explain_op(Styled *out, Action op, const PlanResource *resource)
{
    styled_addf(out, action_role(op), "%s %-*s ", action_glyph(op), OP_WIDTH, action_name(op));
    styled_add(out, ROLE_STRONG, resource->name);
}

static char *wait_reason(const PlanStep *step, const PlanStep *earlier, WaitReason reason)
{
    const char *self = step->resource->name, *other = earlier->resource->name;
    switch (reason) {
    case WAIT_DEPENDENCY:
        return g_strdup_printf("%s uses it", self);
    case WAIT_DEPENDENT:
        return g_strdup_printf("%s uses %s until then", other, self);
    case WAIT_REPLACE:
        return g_strdup(earlier->op == ACTION_CREATE ? "the new one must exist first"
                                                     : "the old one must be gone first");
    case WAIT_KEY:
        return g_strdup_printf("it frees a unique key that %s claims", self);
    case WAIT_SHARED:
        return g_strdup_printf("%s waits for many of the same steps", self);
    case WAIT_TOOL:
        return g_strdup("they depend on one another, and the tool deletes before it changes");
    default:
        return g_strdup("you chose this order");
    }
}

static void add_waits(Styled *out, const Plan *plan, const PlanStep *step)
{
    g_autoptr(GArray) waits = plan_waits(plan, step, NULL);
    guint count = waits->len;
    for (guint i = 0; i < MIN(count, SHOWN_WAITS); i++) {
        const Wait *wait = &g_array_index(waits, Wait, i);
        const PlanStep *earlier = g_ptr_array_index(plan->steps, wait->step);
        g_autofree char *reason = wait_reason(step, earlier, wait->reason);
        styled_line(out, 2)->hang = 8;
        styled_add(out, ROLE_MUTED, "after ");
        explain_op(out, earlier->op, earlier->resource);
        styled_addf(out, ROLE_TEXT, ": %s", reason);
    }
    if (count > SHOWN_WAITS) {
        styled_line(out, 2);
        styled_addf(out, ROLE_MUTED, "and after %u more", count - SHOWN_WAITS);
    }
}

void explain_step(Styled *out, const Plan *plan, const PlanStep *step)
{
    styled_line(out, 0);
    explain_op(out, step->op, step->resource);
    styled_addf(out, ROLE_MUTED, "  wave %u", step->wave);
    if (step->expected_seconds > 0) {
        g_autofree char *duration = text_duration(step->expected_seconds);
        styled_addf(out, ROLE_MUTED, ", took %s before", duration);
    }
    add_waits(out, plan, step);
    if (step->last)
        styled_say(out, 2, ROLE_MUTED, "waits until the whole program has run without error");
    else if (step->wait_count == 0)
        styled_say(out, 2, ROLE_MUTED, "waits for nothing");
    if (step->no_call)
        styled_say(out, 2, ROLE_MUTED, "changes only the state: no provider is called");
}
