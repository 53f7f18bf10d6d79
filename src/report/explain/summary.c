/* The plan as a whole: its title, its counts, and what the operator consents to. */
#include "report/explain.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/outage.h"

enum {
    LABEL_WIDTH = 10,
};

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

    guint updated = 0;
    FOR_EACH (const PlanResource, resource, plan->summary[ACTION_IMPORT] ? plan->resources : NULL)
        updated += resource_updates_import(resource);
    if (updated)
        styled_addf(out, action_role(ACTION_UPDATE), "  %s%u update after import",
                    action_glyph(ACTION_UPDATE), updated);
}

void explain_fact(Styled *out, const char *label)
{
    styled_line(out, 0)->hang = LABEL_WIDTH;
    styled_addf(out, ROLE_MUTED, "%-*s", LABEL_WIDTH, label);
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
