/* Verdicts, steps, hazards and the confirmation. Causes and decisions are in explain/. */
#include "report/explain.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/outage.h"
#include "resource/urn.h"

enum {
    OP_WIDTH = 7,
    LABEL_WIDTH = 10,
    SHOWN_WAITS = 20,
    SHOWN_LESSER_HAZARDS = 6,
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
        return "will be imported";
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

static Role hazard_role(const Hazard *hazard)
{
    return hazard->blocking || hazard->kind == HAZARD_DATA_LOSS ? ROLE_DANGER : ROLE_WARNING;
}

static void add_hazard_message(Styled *out, const Hazard *hazard)
{
    styled_line(out, 0)->hang = 2;
    styled_addf(out, hazard_role(hazard), "%s %s%s: ", hazard->blocking ? "✗" : "!",
                hazard_name(hazard->kind), hazard->blocking ? ", blocks the run" : "");
    styled_add(out, ROLE_TEXT, hazard->message);
}

void explain_hazard(Styled *out, const Hazard *hazard)
{
    add_hazard_message(out, hazard);
    FOR_EACH (const char, fix, hazard->fixes) {
        gboolean goes_on =
            fix_index > 0 && g_str_has_suffix(hazard->fixes->pdata[fix_index - 1], ":");
        if (!goes_on)
            styled_line(out, 2)->hang = 7;
        styled_add(out, ROLE_MUTED, goes_on ? " " : fix_index == 0 ? "fix: " : " or: ");
        styled_add(out, g_str_has_prefix(fix, "--") ? ROLE_ACCENT : ROLE_TEXT, fix);
    }
}

void explain_diagnostic(Styled *out, const Diagnostic *diagnostic)
{
    static const Role roles[] = {
        [SEVERITY_INFO] = ROLE_MUTED,
        [SEVERITY_WARNING] = ROLE_WARNING,
        [SEVERITY_ERROR] = ROLE_DANGER,
    };
    g_autofree char *text = diagnostic_format(diagnostic);
    styled_line(out, 0)->hang = 2;
    styled_addf(out, roles[diagnostic->severity], "%s: ", severity_name(diagnostic->severity));
    styled_add(out, ROLE_TEXT, text);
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

void explain_counts(Styled *out, const guint counts[ACTION_COUNT])
{
    static const Action riskiest_first[] = {
        ACTION_DELETE, ACTION_REPLACE, ACTION_UPDATE,       ACTION_CREATE, ACTION_IMPORT,
        ACTION_READ,   ACTION_FORGET,  ACTION_UNDETERMINED, ACTION_SAME,
    };
    const char *gap = "";
    for (guint i = 0; i < G_N_ELEMENTS(riskiest_first); i++) {
        Action action = riskiest_first[i];
        if (counts[action] == 0)
            continue;
        styled_addf(out, action_role(action), "%s%s%u %s", gap,
                    action == ACTION_SAME ? "" : action_glyph(action), counts[action],
                    action_name(action));
        gap = "  ";
    }
    if (!*gap)
        styled_add(out, ROLE_MUTED, "no resources");
}

char *explain_subject(const Plan *plan)
{
    const char *joint = tool_reads_hcl(plan->tool) ? " " : "/";
    return g_strconcat(plan->project, *plan->stack ? joint : "", plan->stack, NULL);
}

void explain_title(Styled *out, const Plan *plan)
{
    static const char *const titles[] = {
        [COMMAND_UP] = "Plan for",
        [COMMAND_DESTROY] = "Plan to destroy",
        [COMMAND_REFRESH] = "Plan to refresh the state of",
    };
    static const char *const kinds[] = {[COMMAND_UP] = "Plan",
                                        [COMMAND_DESTROY] = "Destroy plan",
                                        [COMMAND_REFRESH] = "Refresh-only plan"};
    g_autofree char *subject = explain_subject(plan);
    if (tool_reads_hcl(plan->tool))
        styled_addf(out, ROLE_STRONG, "%s by %s", kinds[plan->command], subject);
    else
        styled_addf(out, ROLE_STRONG, "%s %s%s", titles[plan->command], subject,
                    plan->tool == TOOL_PULUMI ? ", by Pulumi" : "");
}

void explain_summary(Styled *out, const Plan *plan)
{
    guint drifted = 0;
    FOR_EACH (const PlanResource, resource,
              plan->command == COMMAND_REFRESH ? plan->resources : NULL)
        drifted += plan_only_reports(plan, resource);
    if (drifted)
        styled_addf(out, ROLE_WARNING, "%u drifted", drifted);
    else
        explain_counts(out, plan->summary);
}

void explain_fact(Styled *out, const char *label)
{
    styled_line(out, 0)->hang = LABEL_WIDTH;
    styled_addf(out, ROLE_MUTED, "%-*s", LABEL_WIDTH, label);
}

/* Whatever blocks or loses data is always listed; a long tail of the rest is counted. */
void explain_consent_hazards(Styled *out, const Plan *plan)
{
    guint lesser = 0;
    FOR_EACH (const Hazard, hazard, plan->hazards) {
        if (hazard_role(hazard) == ROLE_DANGER || ++lesser <= SHOWN_LESSER_HAZARDS)
            add_hazard_message(out, hazard);
    }
    if (lesser > SHOWN_LESSER_HAZARDS) {
        guint more = lesser - SHOWN_LESSER_HAZARDS;
        styled_line(out, 0);
        styled_addf(out, ROLE_WARNING, "! and %u more hazard%s", more, text_plural(more));
    }
}

static void add_consent_steps(Styled *out, const Plan *plan)
{
    guint count = plan->steps->len;
    if (count == 0)
        return;
    guint waves = plan_waves(plan);
    explain_fact(out, "Steps");
    styled_addf(out, ROLE_TEXT, "%u in %u wave%s", count, waves, text_plural(waves));
    double seconds = plan_expected_seconds(plan);
    if (seconds >= 1) {
        g_autofree char *duration = text_duration(seconds);
        styled_addf(out, ROLE_TEXT, ", about %s by past runs", duration);
    }
}

void explain_consent(Styled *out, const Plan *plan)
{
    explain_fact(out, "Stack");
    styled_addf(out, ROLE_STRONG, "%s/%s", plan->project, plan->stack);
    if (plan->backend) {
        explain_fact(out, "Backend");
        styled_add(out, ROLE_TEXT, plan->backend);
    }
    FOR_EACH (const char, place, plan->places) {
        explain_fact(out, place_index == 0 ? "Providers" : "");
        styled_add(out, ROLE_STRONG, place);
    }
    explain_fact(out, "Changes");
    explain_summary(out, plan);
    if (plan->command == COMMAND_REFRESH)
        styled_add(out, ROLE_MUTED, "  (in the state only)");
    add_consent_steps(out, plan);
}
