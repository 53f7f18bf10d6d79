/* What is at stake, and what is wrong. */
#include "report/explain.h"

#include "base/each.h"
#include "base/text.h"

enum {
    SHOWN_LESSER_HAZARDS = 6,
};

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

gboolean explain_fix_goes_on(const Hazard *hazard, guint index)
{
    return index > 0 && g_str_has_suffix(hazard->fixes->pdata[index - 1], ":");
}

void explain_hazard(Styled *out, const Hazard *hazard)
{
    add_hazard_message(out, hazard);
    FOR_EACH (const char, fix, hazard->fixes) {
        gboolean goes_on = explain_fix_goes_on(hazard, fix_index);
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
