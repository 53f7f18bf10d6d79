#include "verdict/evaluate/question.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/overlay.h"
#include "resource/special.h"
#include "verdict/evaluate/demands.h"
#include "verdict/evaluate/scope.h"

static void gather_needs(const Evaluation *evaluation, Verdict *verdict)
{
    const Verdict *provider = verdict->kin.provider;
    FOR_EACH (const char, urn, verdict->goal->dependencies) {
        const Verdict *need = evaluation_find(evaluation, urn);
        if (need && need != provider)
            g_ptr_array_add(verdict->kin.needs, (gpointer)need);
    }
    if (provider && !provider->implicit)
        g_ptr_array_add(verdict->kin.needs, (gpointer)provider);

    verdict->provider = provider ? provider->provider : NULL;
    if (verdict_is_patch(verdict))
        verdict->kin.patch_target =
            evaluation_find(evaluation, reference_urn(value_get(verdict->goal->inputs, "target")));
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
    Verdict *target = (Verdict *)patch->kin.patch_target;
    if (!target)
        return TRUE;
    FOR_EACH (const Verdict, other, target->kin.patchers) {
        const char *path = path_set_by_both(patch, other);
        if (!path)
            continue;
        diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR,
                        goal_position_of(patch->goal, "set"), "both %s and %s set %s of %s",
                        other->name, patch->name, path, target->name);
        return FALSE;
    }
    if (!target->kin.patchers)
        target->kin.patchers = g_ptr_array_new();
    g_ptr_array_add(target->kin.patchers, patch);
    return TRUE;
}

static void warn_if_misspelt(const Evaluation *evaluation, const Verdict *verdict,
                             const Decision *ignore)
{
    const char *property = path_root(ignore->path);
    if (!verdict->old || name_is_glob(ignore->name) || !property ||
        value_get(verdict->goal->inputs, property) ||
        value_get(verdict->old->object.inputs, property) ||
        value_get(verdict->old->object.outputs, property))
        return;
    diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_WARNING, NO_POSITION,
                    "--ignore names the property %s, which %s does not have", property,
                    verdict->name);
}

static void gather_ignored(const Evaluation *evaluation, Verdict *verdict)
{
    FOR_EACH (const char, path, verdict->goal->options.ignore_changes)
        names_add(&verdict->terms.ignored, path);

    g_autoptr(GPtrArray) decisions =
        choices_about(evaluation->options.choices, verdict->name, verdict->urn);
    FOR_EACH (const Decision, decision, decisions) {
        if (decision->kind != DECISION_IGNORE)
            continue;
        names_add(&verdict->terms.ignored, decision->path);
        warn_if_misspelt(evaluation, verdict, decision);
    }

    /* These are the patches' to look after. */
    overlay_add_paths(verdict->old ? verdict->old->patches : NULL, &verdict->terms.ignored);
}

gboolean question_pose(Evaluation *evaluation, Verdict *verdict)
{
    gather_needs(evaluation, verdict);
    if (!claim_patched_paths(evaluation, verdict) || !scope_settle_goal(evaluation, verdict))
        return FALSE;
    gather_ignored(evaluation, verdict);
    if (verdict->old && !verdict->excluded)
        demands_gather(evaluation, verdict);

    verdict->terms.is_run = evaluation->options.is_run;
    verdict->terms.follows_change =
        verdict->goal->read_id && evaluation_any_changes(evaluation, verdict->goal->dependencies);
    return TRUE;
}
