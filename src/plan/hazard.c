#include "plan/hazard.h"

#include "base/each.h"
#include "base/secrets.h"
#include "base/text.h"
#include "plan/advice.h"

char *hazard_list_names(const GPtrArray *rows)
{
    guint shown = rows->len <= NAMES_IN_MESSAGE + 1 ? rows->len : NAMES_IN_MESSAGE;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == rows->len ? " and " : ", ");
        g_string_append(text, ((const PlanResource *)rows->pdata[i])->name);
    }
    if (shown < rows->len)
        g_string_append_printf(text, " and %u more", rows->len - shown);
    return g_string_free(text, FALSE);
}

void hazard_name_resource(Hazard *hazard, const PlanResource *resource)
{
    g_ptr_array_add(hazard->resources, (gpointer)resource);
    ((PlanResource *)resource)->hazards |= 1U << hazard->kind;
}

void hazard_offer_decision(Hazard *hazard, const Plan *plan, const Decision *decision)
{
    g_autofree char *advice = plan->tool == TOOL_BELAY ? NULL : advice_for(plan, decision);
    if (advice)
        g_ptr_array_add(hazard->fixes, g_strconcat(advice, "; to see the result:", NULL));
    g_ptr_array_add(hazard->fixes, decision_format(decision));
}

void hazard_offer(Hazard *hazard, const Plan *plan, DecisionKind kind, const PlanResource *resource)
{
    Decision decision = {.kind = kind, .name = plan_flag_name(plan, resource)};
    if (kind == DECISION_RENAME)
        decision.other = plan_flag_name(plan, plan_find(plan, resource->rename_to));
    hazard_offer_decision(hazard, plan, &decision);
}

void hazard_add_data_loss(Plan *plan, const PlanResource *row)
{
    Hazard *hazard =
        plan_add_hazard(plan, HAZARD_DATA_LOSS, FALSE, "%s %s deletes the data in it",
                        row->action == ACTION_REPLACE ? "replacing" : "removing", row->name);
    hazard_name_resource(hazard, row);
    if (row->rename_to)
        hazard_offer(hazard, plan, DECISION_RENAME, row);
    const Change *change = each_at(row->changes, 0);
    if (change && change->forces_replace && !secrets_appear_in(change->path)) {
        Decision ignore = {
            .kind = DECISION_IGNORE, .name = plan_flag_name(plan, row), .path = change->path};
        hazard_offer_decision(hazard, plan, &ignore);
    }
}

void hazard_add_outage(Plan *plan, const PlanResource *row, const GPtrArray *others)
{
    g_autofree char *names = hazard_list_names(others);
    Hazard *hazard = plan_add_hazard(plan, HAZARD_OUTAGE, FALSE,
                                     "%s is down from its delete until its create%s%s", row->name,
                                     others->len ? ", and takes with it " : "", names);
    hazard_name_resource(hazard, row);
    FOR_EACH (const PlanResource, other, others)
        hazard_name_resource(hazard, other);
    if (row->chosen_by != CHOSEN_BY_COLLISION && row->chosen_by != CHOSEN_BY_CASCADE)
        hazard_offer(hazard, plan, DECISION_CREATE_FIRST, row);
}

Hazard *hazard_add_stranded(Plan *plan, const PlanResource *row, const GPtrArray *users)
{
    g_autofree char *names = hazard_list_names(users);
    Hazard *hazard = plan_add_hazard(
        plan, HAZARD_OUTAGE, FALSE, "%s still refer%s to %s, and run%s without it meanwhile", names,
        users->len == 1 ? "s" : "", row->name, users->len == 1 ? "s" : "");
    FOR_EACH (const PlanResource, user, users)
        hazard_name_resource(hazard, user);
    hazard_name_resource(hazard, row);
    if (row->action == ACTION_REPLACE && row->chosen_by != CHOSEN_BY_COLLISION)
        hazard_offer(hazard, plan, DECISION_CREATE_FIRST, row);
    return hazard;
}

void hazard_add_protected(Plan *plan, const PlanResource *row)
{
    Hazard *hazard =
        plan_add_hazard(plan, HAZARD_PROTECTED, TRUE, "%s is protected, and would be %s", row->name,
                        row->action == ACTION_REPLACE ? "replaced" : "deleted");
    hazard_name_resource(hazard, row);
    g_autofree char *name =
        shell_word(plan->tool == TOOL_BELAY ? plan_flag_name(plan, row) : row->urn);
    g_ptr_array_add(hazard->fixes, g_strdup_printf("to allow it: %s state unprotect %s",
                                                   tool_command(plan->tool), name));
    hazard_offer(hazard, plan, DECISION_EXCLUDE, row);
}

Hazard *hazard_add_clash(Plan *plan, const Clash *clash, HazardKind kind, gboolean blocking,
                         const char *rest)
{
    const PlanResource *holder = clash->holder, *claimer = clash->claimer;
    g_autofree char *text = NULL;
    if (clash->rivals)
        text = g_strdup_printf("%s and %s both want %s", holder->name, claimer->name, clash->key);
    else if (holder->urn == claimer->urn)
        text = g_strdup_printf("the new %s wants %s, which the old one has", claimer->name,
                               clash->key);
    else
        text =
            g_strdup_printf("%s wants %s, which %s has", claimer->name, clash->key, holder->name);

    Hazard *hazard = plan_add_hazard(plan, kind, blocking, "%s%s", text, rest);
    hazard_name_resource(hazard, holder);
    if (claimer != holder)
        hazard_name_resource(hazard, claimer);
    if (holder->rename_to == claimer->urn)
        hazard_offer(hazard, plan, DECISION_RENAME, holder);
    return hazard;
}
