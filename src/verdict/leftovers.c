#include "verdict/leftovers.h"

#include "base/each.h"
#include "resource/urn.h"
#include "verdict/question.h"
#include "verdict/shadow.h"

static gboolean follows_dependencies(const Evaluation *evaluation, const Verdict *verdict)
{
    gboolean has_targets = choices_have(evaluation->options.choices, DECISION_TARGET);
    g_autoptr(GPtrArray) needs = entry_needs(verdict->old);
    FOR_EACH (const char, urn, needs) {
        const Verdict *need = evaluation_claimant(evaluation, urn);
        if (need && !need->goal && need->excluded != has_targets)
            return need->excluded || choices_find(evaluation->options.choices, DECISION_EXCLUDE,
                                                  verdict->name, verdict->urn);
    }
    return verdict->excluded;
}

static Verdict *leftover_new(Evaluation *evaluation, Stored *stored)
{
    const Entry *entry = stored->entry;
    Verdict *verdict = verdict_new(entry->urn, NULL);
    verdict_set_stored(verdict, stored);
    g_hash_table_insert(evaluation->claims, stored, verdict);
    verdict->parent = entry->parent == evaluation->baseline->root_urn ? NULL : entry->parent;

    const Verdict *provider = evaluation_claimant(evaluation, entry->provider);
    if (provider && provider->goal && provider->provider) {
        verdict->provider_verdict = provider;
        verdict->provider = provider->provider;
    }
    verdict->excluded = choices_leave_out(evaluation->options.choices, verdict);
    if (evaluation->baseline->setup.target_dependents)
        verdict->excluded = follows_dependencies(evaluation, verdict);
    return verdict;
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
                choices_find(evaluation->options.choices, DECISION_TARGET, need->name, need->urn))
                diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR, NO_POSITION,
                                "%s cannot be deleted while %s needs it; target that too, or add "
                                "--target-dependents",
                                need->name, user->name);
        }
    }
}

static void mark_hidden(Evaluation *evaluation, const GPtrArray *leftovers, GHashTable *hidden,
                        const GPtrArray *unknowns)
{
    const EvaluationOptions *options = &evaluation->options;
    FOR_EACH (Verdict, verdict, leftovers) {
        if (!g_hash_table_contains(hidden, verdict->stored))
            continue;
        verdict->awaits = shadow_awaited(verdict->old, unknowns);
        verdict->hidden = !options->taken_down_by(verdict->urn, options->data);
    }
}

static void mark_taken_over(const Evaluation *evaluation, const GPtrArray *leftovers)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Verdict, verdict, evaluation->verdicts)
        if (verdict->result.id && (verdict->action == ACTION_IMPORT || verdict->goal->read_id))
            g_hash_table_insert(by_id, verdict->result.id, verdict);

    FOR_EACH (Verdict, verdict, leftovers) {
        const char *id = verdict->old->object.id;
        const Verdict *heir = id ? g_hash_table_lookup(by_id, id) : NULL;
        if (heir && heir->type == verdict->type && heir->provider == verdict->provider)
            verdict->taken_over_by = heir;
    }
}

void leftovers_decide(Evaluation *evaluation, const GPtrArray *unknowns)
{
    g_autoptr(GHashTable) hidden = unknowns ? shadow_find_hidden(evaluation) : NULL;
    const GPtrArray *all = evaluation->baseline->stored;
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new();
    FOR_EACH (Stored, stored, all)
        if (!g_hash_table_contains(evaluation->claims, stored) &&
            !urn_is_implicit(stored->entry->urn))
            g_ptr_array_add(leftovers, leftover_new(evaluation, stored));

    mark_taken_over(evaluation, leftovers);
    if (hidden)
        mark_hidden(evaluation, leftovers, hidden, unknowns);

    /* Backwards, so that what a spared entry needs is spared in turn. */
    for (guint i = all->len; i > 0 && evaluation->options.command != COMMAND_REFRESH; i--) {
        const Verdict *verdict = g_hash_table_lookup(evaluation->claims, all->pdata[i - 1]);
        if (verdict && verdict->excluded)
            spare_needs(evaluation, verdict);
    }
    FOR_EACH (Verdict, verdict, leftovers)
        evaluation_decide_stored(evaluation, verdict);
}
