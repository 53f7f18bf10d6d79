#include "verdict/evaluate/shadow.h"

#include "base/each.h"
#include "resource/urn.h"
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
    FOR_EACH (Verdict, verdict, program && program->is_code ? evaluation->verdicts : NULL)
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

/* The unknowns, as an entry may refer to them. */
typedef struct {
    GHashTable *by_urn;
    Mentions *by_id;
    GPtrArray *guess; /* For an entry that refers to none. */
} Unknowns;

/* An entry did not wait for what is new when it was made, so those are the least likely. */
static GPtrArray *guess_awaited(const GPtrArray *unknowns)
{
    GPtrArray *awaited = g_ptr_array_new();
    for (gboolean is_new = FALSE; is_new <= TRUE && awaited->len == 0; is_new++)
        FOR_EACH (Verdict, verdict, unknowns)
            if ((verdict->old == NULL) == is_new && awaited->len < MOST_AWAITED)
                g_ptr_array_add(awaited, verdict);
    return awaited;
}

static void append_key(gpointer key, G_GNUC_UNUSED gpointer value, gpointer array)
{
    g_ptr_array_add(array, key);
}

static GPtrArray *find_awaited(const Unknowns *unknowns, const Entry *entry)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    mentions_find_in_inputs(unknowns->by_id, entry, found);
    FOR_EACH (const char, urn, entry->dependencies)
        if (g_hash_table_contains(unknowns->by_urn, urn))
            g_hash_table_add(found, g_hash_table_lookup(unknowns->by_urn, urn));
    if (g_hash_table_size(found) == 0)
        return g_ptr_array_ref(unknowns->guess);

    GPtrArray *awaited = g_ptr_array_new();
    g_hash_table_foreach(found, append_key, awaited);
    g_ptr_array_sort(awaited, compare_urns);
    return awaited;
}

static gboolean may_be_hidden(const Evaluation *evaluation, const Stored *stored)
{
    const Entry *entry = stored->entry;
    return !g_hash_table_contains(evaluation->claims, stored) && !entry->superseded &&
           !evaluation_find(evaluation, entry->urn) && !urn_is_implicit(entry->urn);
}

GHashTable *shadow_find_hidden(Evaluation *evaluation, const GPtrArray *unknowns)
{
    g_autoptr(GHashTable) by_urn = g_hash_table_new(NULL, NULL);
    g_autoptr(Mentions) by_id = mentions_new();
    g_autoptr(GPtrArray) guess = guess_awaited(unknowns);
    FOR_EACH (Verdict, verdict, unknowns) {
        if (!verdict->old)
            continue;
        g_hash_table_insert(by_urn, (gpointer)verdict->old->urn, verdict);
        mentions_add(by_id, verdict->old->object.id, verdict);
    }

    Baseline *baseline = evaluation->baseline;
    GHashTable *hidden = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Stored, stored, baseline->stored)
        if (may_be_hidden(evaluation, stored))
            g_hash_table_insert(hidden, stored,
                                find_awaited(&(Unknowns){by_urn, by_id, guess}, stored->entry));
    if (g_hash_table_size(hidden) > 0 && baseline->setup.shadow_preview)
        keep_those_that_return(evaluation, hidden);
    return hidden;
}
