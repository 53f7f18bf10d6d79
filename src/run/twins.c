/* Some creates return an object that exists already. If a later step would delete that very
 * object under its old entry, it must not run. */
#include "run/mandate.h"

#include "base/each.h"
#include "verdict/recording.h"

GHashTable *twins_index(const Run *run)
{
    GHashTable *doomed =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const Verdict, verdict, run->options.assessment->verdicts) {
        if (!verdict_deletes_object(verdict) || !verdict->live.id)
            continue;
        GPtrArray *mandates = g_hash_table_lookup(doomed, verdict->live.id);
        if (!mandates)
            g_hash_table_insert(doomed, verdict->live.id, mandates = g_ptr_array_new());
        g_ptr_array_add(mandates, &run->mandates[verdict->index]);
    }
    return doomed;
}

typedef enum {
    LIKENESS_DIFFERENT,
    LIKENESS_UNSURE,
    LIKENESS_SAME,
} Likeness;

/* Ids alone are not unique: one may be a hash of the content, or a name in another region. */
static Likeness compare(const Run *run, const Verdict *made, const Verdict *doomed)
{
    g_autoptr(GPtrArray) new_keys = verdict_keys_of(made, run->baseline, &made->result);
    g_autoptr(GPtrArray) old_keys = verdict_keys_of(doomed, run->baseline, &doomed->live);
    gboolean same_place = made->provider == doomed->old_provider;
    FOR_EACH (const UniqueKey, key, new_keys)
        if (keys_contain(old_keys, key))
            return same_place || key->global ? LIKENESS_SAME : LIKENESS_UNSURE;
    return new_keys && old_keys ? LIKENESS_DIFFERENT : LIKENESS_UNSURE;
}

static void spare(Run *run, Mandate *mandate, const Verdict *made)
{
    g_autofree char *why = g_strdup_printf(
        "creating %s returned this same object, so deleting it would delete the new one",
        made->name);
    record_removed(run, mandate);
    course_drop(run->course, mandate->row->delete_step, why);
    run_say(run, SEVERITY_WARNING, "the old %s is not deleted: %s", mandate->row->name, why);
}

static void ask_operator(Run *run, Mandate *mandate, const Verdict *made)
{
    Entry *entry = entry_copy(ledger_current(run->ledger, mandate->approved->old));
    value_assign(&entry->context, value_merge(entry->context, NULL));
    value_map_take(entry->context, CONTEXT_SAME_ID_AS, value_new_string(made->name));
    ledger_take(run->ledger, entry);

    g_autofree char *why = g_strdup_printf(
        "the old %s is not deleted: it has the same id as the new %s, and belay knows no key that "
        "tells whether they are one object",
        mandate->row->name, made->name);
    course_abandon(run->course, mandate->row->delete_step, why);
    run_mark(run, OUTCOME_DEPARTED, why);
}

void twins_spare(Run *run, const Mandate *creator)
{
    const Verdict *made = creator->actual;
    FOR_EACH (Mandate, mandate, g_hash_table_lookup(run->doomed, made->result.id)) {
        /* A delete that was skipped is still due in the next run. */
        StepStatus status = course_status(run->course, mandate->row->delete_step);
        if (mandate->row->type != made->type || status == STEP_STARTED || status == STEP_DONE ||
            course_was_needless(run->course, mandate->row->delete_step))
            continue;

        Likeness likeness = compare(run, made, mandate->approved);
        if (likeness == LIKENESS_SAME)
            spare(run, mandate, made);
        else if (likeness == LIKENESS_UNSURE)
            ask_operator(run, mandate, made);
    }
}
