#include "verdict/evaluate/scope.h"

#include "base/each.h"

/* With --target-dependents, it shares the lot of the first of `leaders` that the flags reach. */
static gboolean is_left_out(const Evaluation *evaluation, const Verdict *verdict,
                            const GPtrArray *leaders)
{
    const Choices *choices = evaluation->options.choices;
    gboolean has_targets = choices_have(choices, DECISION_TARGET);
    if (verdict_is_named(verdict, choices, DECISION_EXCLUDE))
        return TRUE;
    FOR_EACH (const Verdict, leader, leaders)
        if (leader->excluded != has_targets)
            return leader->excluded;
    return has_targets && !verdict_is_named(verdict, choices, DECISION_TARGET);
}

/* Providers and components change no object, so they are never left out. */
static gboolean can_be_left_out(const Verdict *verdict)
{
    return verdict->goal->custom && !g_str_has_prefix(verdict->type, "pulumi:");
}

static GPtrArray *leaders_of_goal(const Verdict *verdict)
{
    GPtrArray *leaders = g_ptr_array_new();
    FOR_EACH (Verdict, need, verdict->kin.needs)
        if (can_be_left_out(need))
            g_ptr_array_add(leaders, need);
    return leaders;
}

gboolean scope_settle_goal(Evaluation *evaluation, Verdict *verdict)
{
    if (!can_be_left_out(verdict))
        return TRUE;
    g_autoptr(GPtrArray) leaders =
        evaluation->baseline->setup.target_dependents ? leaders_of_goal(verdict) : NULL;
    verdict->excluded = is_left_out(evaluation, verdict, leaders);

    FOR_EACH (const Verdict, need, verdict->excluded ? NULL : verdict->kin.needs) {
        if (!verdict_is_absent(need))
            continue;
        if (verdict_is_named(verdict, evaluation->options.choices, DECISION_TARGET)) {
            diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR,
                            verdict->goal->position,
                            "%s needs %s, which does not exist yet; target that too", verdict->name,
                            need->name);
            return FALSE;
        }
        verdict->excluded = TRUE;
    }
    return TRUE;
}

static GPtrArray *leaders_of_leftover(const Evaluation *evaluation, const Verdict *verdict)
{
    GPtrArray *leaders = g_ptr_array_new();
    g_autoptr(GPtrArray) needs = entry_needs(verdict->old);
    FOR_EACH (const char, urn, needs) {
        Verdict *need = evaluation_claimant(evaluation, urn);
        /* One that the state has later, in a loop or as a successor, is not settled yet. */
        if (need && !need->goal && need->stored->place < verdict->stored->place)
            g_ptr_array_add(leaders, need);
    }
    return leaders;
}

/* An entry that stays as it is keeps what it needs. */
static void spare_needs(Evaluation *evaluation, const Verdict *user)
{
    g_autoptr(GPtrArray) needs = entry_needs(user->old);
    FOR_EACH (const char, urn, needs) {
        Stored *stored = g_hash_table_lookup(evaluation->baseline->by_urn, urn);
        for (; stored; stored = stored->twin) {
            Verdict *need = g_hash_table_lookup(evaluation->claims, stored);
            if (!need || need->goal || need->excluded)
                continue;
            need->excluded = TRUE;
            if (!stored->entry->superseded &&
                verdict_is_named(need, evaluation->options.choices, DECISION_TARGET))
                diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR, NO_POSITION,
                                "%s cannot be deleted while %s needs it; target that too, or add "
                                "--target-dependents",
                                need->name, user->name);
        }
    }
}

void scope_settle_leftovers(Evaluation *evaluation, const GPtrArray *leftovers)
{
    const Baseline *baseline = evaluation->baseline;
    FOR_EACH (Verdict, verdict, leftovers) {
        g_autoptr(GPtrArray) leaders =
            baseline->setup.target_dependents ? leaders_of_leftover(evaluation, verdict) : NULL;
        verdict->excluded = is_left_out(evaluation, verdict, leaders);
    }
    if (evaluation->options.command == COMMAND_REFRESH)
        return;

    /* Backwards, so that what a spared entry needs is spared in turn. */
    for (guint i = baseline->stored->len; i > 0; i--) {
        const Verdict *verdict =
            g_hash_table_lookup(evaluation->claims, baseline->stored->pdata[i - 1]);
        if (verdict && verdict->excluded)
            spare_needs(evaluation, verdict);
    }
}
