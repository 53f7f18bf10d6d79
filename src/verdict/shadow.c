#include "verdict/shadow.h"

#include "base/each.h"
#include "base/value_json.h"
#include "resource/urn.h"

/* A shorter id turns up in other text by chance. */
#define SHORTEST_ID 3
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

static char *text_of(const Value *value)
{
    return value_string(value) ? g_strdup(value_string(value)) : value_dump(value);
}

/* Inputs whose names start with two underscores are the SDK's own. */
static char *searchable_text(const Value *inputs, guint index)
{
    const Value *input = value_at(inputs, index);
    if (g_str_has_prefix(value_key_at(inputs, index), "__"))
        return g_strdup("");
    return text_of(input);
}

static gboolean has_part(const char *text, const char *part)
{
    return part && strlen(part) >= SHORTEST_ID && strstr(text, part);
}

static gboolean has_id_of(const char *text, const Entry *entry)
{
    return entry && has_part(text, entry->object.id);
}

static gboolean swaps(const char *before, const char *after, const char *from, const char *to)
{
    return g_strcmp0(from, to) != 0 && has_part(before, from) && has_part(after, to);
}

static gboolean follows(const char *before, const char *after, const Object *from, const Object *to)
{
    for (guint i = 0; i < value_count(from->outputs); i++) {
        const char *key = value_key_at(from->outputs, i);
        if (!value_get(from->inputs, key) &&
            swaps(before, after, value_string(value_at(from->outputs, i)),
                  value_string(value_get(to->outputs, key))))
            return TRUE;
    }
    return swaps(before, after, from->id, to->id);
}

const Entry *shadow_find_followed(const Baseline *baseline, const Value *before, const Value *after)
{
    if (!before || !after || baseline->superseded->len == 0)
        return NULL;
    g_autofree char *old_text = text_of(before);
    g_autofree char *new_text = text_of(after);
    FOR_EACH (const Entry, replaced, baseline->superseded) {
        const Stored *current = baseline_find(baseline, replaced->urn);
        if (current && follows(old_text, new_text, &replaced->object, &current->entry->object))
            return replaced;
    }
    return NULL;
}

const char *shadow_find_id(const Entry *entry, const Entry *other)
{
    const Value *inputs = entry->object.inputs;
    for (guint i = 0; i < value_count(inputs); i++) {
        g_autofree char *text = searchable_text(inputs, i);
        if (has_id_of(text, other))
            return value_key_at(inputs, i);
    }
    return NULL;
}

GPtrArray *shadow_awaited(const Entry *entry, const GPtrArray *unknowns)
{
    g_autoptr(GString) inputs = g_string_new(NULL);
    for (guint i = 0; i < value_count(entry->object.inputs); i++) {
        g_autofree char *text = searchable_text(entry->object.inputs, i);
        g_string_append_printf(inputs, "%s\n", text);
    }

    GPtrArray *awaited = g_ptr_array_new();
    FOR_EACH (Verdict, verdict, unknowns)
        if (verdict->old && (names_contain(entry->dependencies, verdict->old->urn) ||
                             has_id_of(inputs->str, verdict->old)))
            g_ptr_array_add(awaited, verdict);

    /* It did not wait for what is new when it was made, so those are the least likely. */
    for (gboolean is_new = FALSE; is_new <= TRUE && awaited->len == 0; is_new++)
        FOR_EACH (Verdict, verdict, unknowns)
            if ((verdict->old == NULL) == is_new && awaited->len < MOST_AWAITED)
                g_ptr_array_add(awaited, verdict);
    return awaited;
}
