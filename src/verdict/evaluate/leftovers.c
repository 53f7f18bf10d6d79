#include "verdict/evaluate/leftovers.h"

#include "base/each.h"
#include "resource/urn.h"
#include "verdict/evaluate/scope.h"
#include "verdict/evaluate/shadow.h"

static Verdict *leftover_new(Evaluation *evaluation, Stored *stored)
{
    const Entry *entry = stored->entry;
    Verdict *verdict = verdict_new(entry->urn, NULL);
    verdict_set_stored(verdict, stored);
    g_hash_table_insert(evaluation->claims, stored, verdict);
    verdict->parent = entry->parent == evaluation->baseline->root_urn ? NULL : entry->parent;

    const Verdict *provider = evaluation_claimant(evaluation, entry->provider);
    if (provider && provider->goal && provider->provider) {
        verdict->kin.provider = provider;
        verdict->provider = provider->provider;
    }
    return verdict;
}

static void mark_hidden(Evaluation *evaluation, const GPtrArray *leftovers, GHashTable *hidden)
{
    const EvaluationOptions *options = &evaluation->options;
    FOR_EACH (Verdict, verdict, leftovers) {
        GPtrArray *awaited = g_hash_table_lookup(hidden, verdict->stored);
        if (!awaited)
            continue;
        verdict->terms.awaits = g_ptr_array_ref(awaited);
        verdict->hidden = !options->taken_down_by(verdict->urn, options->data);
    }
}

static gboolean names_by_id(const Verdict *verdict, const char *id)
{
    return verdict->action == ACTION_IMPORT || verdict->goal->read_id ||
           g_strcmp0(verdict->goal->options.import_id, id) == 0;
}

static char *label_within_provider(const Verdict *verdict, const char *id)
{
    g_autofree char *label = object_label(verdict->type, id);
    return g_strdup_printf("%p %s", (void *)verdict->provider, label);
}

/* Two objects may have one id, unless an import or a read finds the object by it. A run that ends
 * after an import leaves both entries, and the next program may have either. */
static const Verdict *find_heir(GHashTable *by_label, const Verdict *verdict)
{
    const char *id = verdict->old->object.id;
    g_autofree char *label = id ? label_within_provider(verdict, id) : NULL;
    const Verdict *heir = label ? g_hash_table_lookup(by_label, label) : NULL;
    if (!heir || heir == verdict)
        return NULL;
    return names_by_id(heir, id) || g_strcmp0(verdict->old->options.import_id, id) == 0 ? heir
                                                                                        : NULL;
}

static gboolean has_imports_or_reads(const Evaluation *evaluation)
{
    FOR_EACH (const Verdict, verdict, evaluation->verdicts)
        if (verdict->goal->options.import_id || verdict->goal->read_id)
            return TRUE;
    FOR_EACH (const Stored, stored, evaluation->baseline->stored)
        if (stored->entry->options.import_id)
            return TRUE;
    return FALSE;
}

static void mark_taken_over(const Evaluation *evaluation, const GPtrArray *leftovers)
{
    g_autoptr(GHashTable) by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Verdict, verdict, evaluation->verdicts) {
        const char *id = verdict_claimed_id(verdict);
        g_autofree char *label = id ? label_within_provider(verdict, id) : NULL;
        if (label && (names_by_id(verdict, id) || !g_hash_table_contains(by_label, label)))
            g_hash_table_insert(by_label, g_steal_pointer(&label), verdict);
    }

    FOR_EACH (Verdict, verdict, leftovers)
        verdict->terms.taken_over_by = find_heir(by_label, verdict);
    FOR_EACH (Verdict, verdict, evaluation->verdicts) {
        const Verdict *heir = verdict->action == ACTION_REPLACE && !verdict->moved
                                  ? find_heir(by_label, verdict)
                                  : NULL;
        if (heir && !heir->goal->read_id)
            verdict->terms.taken_over_by = heir;
    }
}

void leftovers_decide(Evaluation *evaluation, const GPtrArray *unknowns)
{
    g_autoptr(GHashTable) hidden = unknowns ? shadow_find_hidden(evaluation, unknowns) : NULL;
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new();
    FOR_EACH (Stored, stored, evaluation->baseline->stored)
        if (!g_hash_table_contains(evaluation->claims, stored) &&
            !urn_is_implicit(stored->entry->urn))
            g_ptr_array_add(leftovers, leftover_new(evaluation, stored));

    scope_settle_leftovers(evaluation, leftovers);
    if (has_imports_or_reads(evaluation))
        mark_taken_over(evaluation, leftovers);
    if (hidden)
        mark_hidden(evaluation, leftovers, hidden);

    FOR_EACH (Verdict, verdict, leftovers)
        evaluation_decide_stored(evaluation, verdict);
}
