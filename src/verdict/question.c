#include "verdict/question.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/special.h"
#include "resource/urn.h"
#include "verdict/overlay.h"

static const Verdict *find(const Evaluation *evaluation, const char *urn)
{
    return g_hash_table_lookup(evaluation->by_urn, urn);
}

static void gather_needs(const Evaluation *evaluation, Verdict *verdict)
{
    const Verdict *provider = verdict->provider_verdict;
    FOR_EACH (const char, urn, verdict->goal->dependencies) {
        const Verdict *need = find(evaluation, urn);
        if (need && need != provider)
            g_ptr_array_add(verdict->needs, (gpointer)need);
    }
    if (provider && !provider->implicit)
        g_ptr_array_add(verdict->needs, (gpointer)provider);

    verdict->provider = provider ? provider->provider : NULL;
    if (verdict_is_patch(verdict))
        verdict->patch_target =
            find(evaluation, reference_urn(value_get(verdict->goal->inputs, "target")));
}

static const char *path_set_by_both(const Verdict *patch, const Verdict *other)
{
    const Value *ours = value_get(patch->goal->inputs, "set");
    const Value *theirs = value_get(other->goal->inputs, "set");
    if (value_kind(ours) != VALUE_MAP || value_kind(theirs) != VALUE_MAP)
        return NULL;
    for (guint i = 0; i < value_count(ours); i++)
        for (guint j = 0; j < value_count(theirs); j++)
            if (path_overlaps(value_key_at(ours, i), value_key_at(theirs, j)))
                return value_key_at(ours, i);
    return NULL;
}

/* Two patches of one property would undo each other in every run. */
static gboolean claim_patched_paths(Evaluation *evaluation, Verdict *patch)
{
    Verdict *target = (Verdict *)patch->patch_target;
    if (!target)
        return TRUE;
    FOR_EACH (const Verdict, other, target->patchers) {
        const char *path = path_set_by_both(patch, other);
        if (!path)
            continue;
        diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR,
                        goal_position_of(patch->goal, "set"), "both %s and %s set %s of %s",
                        other->name, patch->name, path, target->name);
        return FALSE;
    }
    if (!target->patchers)
        target->patchers = g_ptr_array_new();
    g_ptr_array_add(target->patchers, patch);
    return TRUE;
}

static gboolean is_named(const Choices *choices, DecisionKind kind, const Verdict *verdict)
{
    return choices_find(choices, kind, verdict->name, verdict->urn) != NULL;
}

gboolean choices_leave_out(const Choices *choices, const Verdict *verdict)
{
    return is_named(choices, DECISION_EXCLUDE, verdict) ||
           (choices_have(choices, DECISION_TARGET) && !is_named(choices, DECISION_TARGET, verdict));
}

/* Providers and components change no object, so they are never left out. */
static gboolean can_be_left_out(const Verdict *verdict)
{
    return verdict->goal->custom && !g_str_has_prefix(verdict->type, "pulumi:");
}

static gboolean follows_dependencies(const Choices *choices, const Verdict *verdict)
{
    gboolean has_targets = choices_have(choices, DECISION_TARGET);
    FOR_EACH (const Verdict, need, verdict->needs)
        if (can_be_left_out(need) && need->excluded != has_targets)
            return need->excluded || is_named(choices, DECISION_EXCLUDE, verdict);
    return verdict->excluded;
}

static gboolean settle_scope(Evaluation *evaluation, Verdict *verdict)
{
    const Choices *choices = evaluation->options.choices;
    if (!can_be_left_out(verdict))
        return TRUE;
    verdict->excluded = choices_leave_out(choices, verdict);
    if (evaluation->baseline->setup.target_dependents)
        verdict->excluded = follows_dependencies(choices, verdict);

    FOR_EACH (const Verdict, need, verdict->excluded ? NULL : verdict->needs) {
        if (!verdict_is_absent(need))
            continue;
        if (is_named(choices, DECISION_TARGET, verdict)) {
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

static void gather_ignored(const Evaluation *evaluation, Verdict *verdict)
{
    FOR_EACH (const char, path, verdict->goal->options.ignore_changes)
        names_add(&verdict->ignored, path);

    g_autoptr(GPtrArray) decisions =
        choices_about(evaluation->options.choices, verdict->name, verdict->urn);
    FOR_EACH (const Decision, decision, decisions)
        if (decision->kind == DECISION_IGNORE)
            names_add(&verdict->ignored, decision->path);

    /* These are the patches' to look after. */
    overlay_add_paths(verdict->old ? verdict->old->patches : NULL, &verdict->ignored);
}

static Cause *demand(Verdict *verdict, gboolean certain, CauseKind kind, const char *detail)
{
    verdict->certain = certain || (verdict->demanded && verdict->certain);
    verdict->demanded = TRUE;
    return verdict_add_cause(verdict, kind, NULL, "%s", detail);
}

static void demand_with(const Evaluation *evaluation, Verdict *verdict, const char *urn,
                        const char *option)
{
    const Verdict *other = find(evaluation, urn);
    if (!other || !verdict_recreates(other))
        return;
    g_autofree char *detail = g_strdup_printf("its option %s names %s", option, other->name);
    demand(verdict, other->certain, CAUSE_UPSTREAM, detail)->upstream = other->urn;
}

static void demand_by_options(const Evaluation *evaluation, Verdict *verdict)
{
    const Options *options = &verdict->goal->options;
    const Value *before = verdict->old->options.replacement_trigger;
    const Value *after = options->replacement_trigger;
    if (!value_is_unset(before) && !value_is_unset(after) && !value_equal(before, after)) {
        gboolean certain = !value_fulfils(before, after);
        demand(verdict, certain, CAUSE_OPTION,
               certain ? "its replacementTrigger changed"
                       : "its replacementTrigger is not known yet")
            ->source = goal_position_of(verdict->goal, "options.replacementTrigger");
    }
    FOR_EACH (const char, urn, options->replace_with)
        demand_with(evaluation, verdict, urn, "replaceWith");
    demand_with(evaluation, verdict, options->deleted_with, "deletedWith");
}

static void demand_by_cascade(const Evaluation *evaluation, Verdict *verdict)
{
    const EvaluationOptions *options = &evaluation->options;
    const char *held = options->taken_down_by(verdict->urn, options->data);
    if (!held)
        return;

    g_autofree char *detail =
        g_strdup_printf("it cannot outlive %s, which is deleted first", urn_name(held));
    Cause *cause = demand(verdict, TRUE, CAUSE_UPSTREAM, detail);
    const Stored *stored = baseline_find(evaluation->baseline, held);
    /* What it holds may be the half of an earlier replace, and then no link leads there. */
    if (stored && stored->twin)
        cause->kind = CAUSE_OPERATOR;
    else
        cause->upstream = held;
    const GArray *links = verdict->old->links;
    for (guint i = 0; links && i < links->len && !cause->path; i++)
        if (g_array_index(links, Link, i).urn == held)
            cause->path = g_array_index(links, Link, i).property;
    cause->source = goal_position_of(verdict->goal, cause->path);
}

static void gather_demands(const Evaluation *evaluation, Verdict *verdict)
{
    if (is_named(evaluation->options.choices, DECISION_REPLACE, verdict))
        demand(verdict, TRUE, CAUSE_OPERATOR, "the operator asked to replace it")->source =
            NO_POSITION;
    if (verdict->old->tainted)
        demand(verdict, TRUE, verdict->old->init_errors ? CAUSE_PROVIDER : CAUSE_OPERATOR,
               verdict->old->init_errors ? "its create failed halfway" : "it is tainted");
    demand_by_options(evaluation, verdict);
    demand_by_cascade(evaluation, verdict);
}

gboolean question_pose(Evaluation *evaluation, Verdict *verdict)
{
    gather_needs(evaluation, verdict);
    if (!claim_patched_paths(evaluation, verdict) || !settle_scope(evaluation, verdict))
        return FALSE;
    gather_ignored(evaluation, verdict);
    if (verdict->old && !verdict->excluded)
        gather_demands(evaluation, verdict);

    if (verdict->goal->read_id && evaluation_any_changes(evaluation, verdict->goal->dependencies)) {
        verdict->deferred = !evaluation->options.is_run;
        verdict->moment = 1;
    }
    return TRUE;
}
