#include "verdict/evaluate/demands.h"

#include "base/each.h"
#include "resource/notes.h"
#include "resource/urn.h"

static Cause *demand(Verdict *verdict, gboolean certain, CauseKind kind, const char *detail)
{
    verdict->certain = certain || (verdict->terms.demanded && verdict->certain);
    verdict->terms.demanded = TRUE;
    return verdict_add_cause(verdict, kind, NULL, "%s", detail);
}

static void demand_with(const Evaluation *evaluation, Verdict *verdict, const char *urn,
                        const char *option)
{
    const Verdict *other = evaluation_find(evaluation, urn);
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

/* An earlier run replaced what an option names, and ended before it came to this. */
static void demand_if_left_behind(Verdict *verdict)
{
    const Options *options = &verdict->goal->options;
    const char *option = entry_replace_due(verdict->old);
    if (!option)
        return;
    gboolean still_has_it = g_str_equal(option, DUE_BY_DELETED_WITH)
                                ? options->deleted_with != NULL
                                : each_at(options->replace_with, 0) != NULL;
    g_autofree char *detail = g_strdup_printf("what its option %s names has been replaced", option);
    if (still_has_it)
        demand(verdict, TRUE, CAUSE_OPTION, detail);
}

void demands_gather(const Evaluation *evaluation, Verdict *verdict)
{
    if (verdict_is_named(verdict, evaluation->options.choices, DECISION_REPLACE))
        demand(verdict, TRUE, CAUSE_OPERATOR, "the operator asked to replace it")->source =
            NO_POSITION;
    if (verdict->old->tainted)
        demand(verdict, TRUE, verdict->old->init_errors ? CAUSE_PROVIDER : CAUSE_OPERATOR,
               verdict->old->init_errors ? "its create failed halfway" : "it is tainted");
    demand_if_left_behind(verdict);
    demand_by_options(evaluation, verdict);
    demand_by_cascade(evaluation, verdict);
}
