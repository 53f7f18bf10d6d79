#include "verdict/evaluate/shadow.h"

#include "base/each.h"
#include "resource/urn.h"
#include "verdict/mentions.h"
#include "verdict/recording.h"

#define MOST_AWAITED 3

static int compare_urns(gconstpointer left, gconstpointer right)
{
    return strcmp((*(const Verdict *const *)left)->urn, (*(const Verdict *const *)right)->urn);
}

GPtrArray *shadow_unknowns(const Evaluation *evaluation)
{
    const Program *program = evaluation->baseline->program;
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    FOR_EACH (Verdict, verdict,
              program && program->can_hide_resources ? evaluation->verdicts : NULL)
        if (verdict->goal && verdict->goal->custom && !verdict->implicit &&
            (!verdict->result.id || value_has_unknown(verdict->result.outputs)))
            g_ptr_array_add(unknowns, verdict);
    g_ptr_array_sort(unknowns, compare_urns);
    return unknowns->len > 0 ? g_steal_pointer(&unknowns) : NULL;
}

static const char *never_taken_down(G_GNUC_UNUSED const char *urn, G_GNUC_UNUSED gpointer data)
{
    return NULL;
}

static gboolean lacks_stored_values(const Evaluation *shadow)
{
    FOR_EACH (const Verdict, verdict, shadow->verdicts)
        if (verdict_is_absent(verdict))
            return TRUE;
    return FALSE;
}

static void keep_those_that_return(Evaluation *evaluation, GHashTable *hidden)
{
    /* An excluded resource is answered as it is stored, and no provider is asked. */
    Decision all = {.kind = DECISION_EXCLUDE, .name = "**"};
    g_autoptr(Decisions) decisions =
        decisions_with(choices_decisions(evaluation->options.choices), &all);
    g_autoptr(Choices) choices = choices_new(decisions);
    Baseline *baseline = evaluation->baseline;
    Evaluation *shadow = evaluation_new(
        baseline, &(EvaluationOptions){.choices = choices, .taken_down_by = never_taken_down});
    loop_drain(baseline->setup.loop);
    evaluation_stop(shadow);

    /* A callback on something new waits even here. */
    gboolean still_waits = lacks_stored_values(shadow);
    FOR_EACH (const Stored, stored, shadow->complete ? baseline->stored : NULL)
        if (!g_hash_table_contains(shadow->claims, stored) &&
            !(still_waits && value_get(stored->entry->context, CONTEXT_IN_CALLBACK)))
            g_hash_table_remove(hidden, stored);
    evaluation_free(shadow);
}

GHashTable *shadow_find_hidden(Evaluation *evaluation)
{
    Baseline *baseline = evaluation->baseline;
    GHashTable *hidden = g_hash_table_new(NULL, NULL);
    FOR_EACH (Stored, stored, baseline->stored)
        if (!g_hash_table_contains(evaluation->claims, stored) && !stored->entry->superseded &&
            !g_hash_table_contains(evaluation->by_urn, stored->entry->urn) &&
            !urn_is_implicit(stored->entry->urn))
            g_hash_table_add(hidden, stored);
    if (g_hash_table_size(hidden) > 0 && baseline->setup.shadow_preview)
        keep_those_that_return(evaluation, hidden);
    return hidden;
}

GPtrArray *shadow_awaited(const Entry *entry, const GPtrArray *unknowns)
{
    g_autofree char *inputs = mentions_text(entry);

    GPtrArray *awaited = g_ptr_array_new();
    FOR_EACH (Verdict, verdict, unknowns)
        if (verdict->old && (names_contain(entry->dependencies, verdict->old->urn) ||
                             mentions_id(inputs, verdict->old)))
            g_ptr_array_add(awaited, verdict);

    /* It did not wait for what is new when it was made, so those are the least likely. */
    for (gboolean is_new = FALSE; is_new <= TRUE && awaited->len == 0; is_new++)
        FOR_EACH (Verdict, verdict, unknowns)
            if ((verdict->old == NULL) == is_new && awaited->len < MOST_AWAITED)
                g_ptr_array_add(awaited, verdict);
    return awaited;
}
