/* Some creates return an object that exists already. If a later step would delete that very
 * object under its old entry, it must not run. */
#include "run/mandate.h"

#include "base/each.h"
#include "resource/notes.h"

/* The Mandates whose objects have one type and id, and are to be deleted by this run or a later
 * one. Ids alone are not unique: one may be a hash of the content, or a name in another region. */
typedef struct {
    GPtrArray *unsorted;        /* All of them, until a create returns the id. */
    GHashTable *by_key;         /* From the text of a UniqueKey to an array. */
    GPtrArray *keyed, *keyless; /* Less those that no create can put in doubt any more. */
} Lookalikes;

static void lookalikes_free(gpointer data)
{
    Lookalikes *group = data;
    g_clear_pointer(&group->unsorted, g_ptr_array_unref);
    g_clear_pointer(&group->by_key, g_hash_table_unref);
    g_clear_pointer(&group->keyed, g_ptr_array_unref);
    g_clear_pointer(&group->keyless, g_ptr_array_unref);
    g_free(group);
}

/* This run does not delete its object, but may leave its entry for the next to. */
static gboolean may_linger(const Verdict *verdict)
{
    gboolean is_put_off = !verdict->goal && (verdict->excluded || verdict->hidden);
    return (is_put_off || verdict->terms.taken_over_by) && entry_is_real(verdict->old);
}

GHashTable *twins_index(const Run *run)
{
    GHashTable *doomed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, lookalikes_free);
    FOR_EACH (const Verdict, verdict, run->options.assessment->verdicts) {
        if ((!verdict_deletes_object(verdict) && !may_linger(verdict)) ||
            catalog_is_virtual(run->baseline->catalog, verdict->type))
            continue;
        const Object *object = verdict->live.id ? &verdict->live : &verdict->old->object;
        g_autofree char *label = object_label(verdict->type, object->id);
        Lookalikes *group = g_hash_table_lookup(doomed, label);
        if (!group) {
            group = g_new0(Lookalikes, 1);
            group->unsorted = g_ptr_array_new();
            g_hash_table_insert(doomed, g_steal_pointer(&label), group);
        }
        g_ptr_array_add(group->unsorted, &run->mandates[verdict->index]);
    }
    return doomed;
}

static void sort_by_key(const Run *run, Lookalikes *group)
{
    g_autoptr(GPtrArray) mandates = g_steal_pointer(&group->unsorted);
    group->by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    group->keyed = g_ptr_array_new();
    group->keyless = g_ptr_array_new();
    FOR_EACH (Mandate, mandate, mandates) {
        const Verdict *doomed = mandate->approved;
        g_autoptr(GPtrArray) keys = verdict_keys_of(doomed, run->baseline, &doomed->live);
        g_ptr_array_add(keys ? group->keyed : group->keyless, mandate);
        FOR_EACH (const UniqueKey, key, keys) {
            GPtrArray *holders = g_hash_table_lookup(group->by_key, key->text);
            if (!holders)
                g_hash_table_insert(group->by_key, g_strdup(key->text),
                                    holders = g_ptr_array_new());
            g_ptr_array_add(holders, mandate);
        }
    }
}

static gboolean is_under_way(const Run *run, const Mandate *mandate)
{
    return course_status(run->course, mandate->row->delete_step) == STEP_STARTED;
}

/* A delete that was skipped, has failed or may yet fail is due, in a retry or in the next run. */
static gboolean is_due(const Run *run, const Mandate *mandate)
{
    const PlanStep *delete = mandate->row->delete_step;
    return !delete || (!mandate->spared && course_status(run->course, delete) != STEP_DONE &&
                       !course_was_needless(run->course, delete));
}

static void spare(Run *run, Mandate *mandate, const Verdict *made)
{
    g_autofree char *why = g_strdup_printf(
        "creating %s returned this same object, so deleting it would delete the new one",
        made->name);
    mandate->spared = TRUE;
    mandate->unsafe_to_retry |=
        course_status(run->course, mandate->row->delete_step) == STEP_FAILED;
    record_removed(run, mandate);
    course_drop(run->course, mandate->row->delete_step, why);
    run_say(run, SEVERITY_WARNING, "the old %s is not deleted: %s", mandate->row->name, why);
}

static void ask_operator(Run *run, Mandate *mandate, const Verdict *made)
{
    if (mandate->doubted)
        return;
    mandate->doubted = TRUE;
    const Entry *current = ledger_current(run->ledger, mandate->approved->old);
    ledger_take(run->ledger, entry_in_doubt(current, made->name));
    if (may_linger(mandate->approved))
        return;

    /* It cannot be called back; but if it fails, only a new plan may decide on it. */
    if (is_under_way(run, mandate)) {
        mandate->unsafe_to_retry = TRUE;
        g_autofree char *risk = g_strdup_printf(
            "the new %s has the same id as the old %s, whose delete was under way and may take it; "
            "plan again to see",
            made->name, mandate->row->name);
        run_mark(run, OUTCOME_DEPARTED, risk);
        return;
    }
    g_autofree char *why = g_strdup_printf(
        "the old %s is not deleted: it has the same id as the new %s, and belay knows no key that "
        "tells whether they are one object",
        mandate->row->name, made->name);
    course_abandon(run->course, mandate->row->delete_step, why);
    run_mark(run, OUTCOME_DEPARTED, why);
}

/* Empties `mandates`, so that many creates with one id do not each go through them all. */
static void ask_about_each(Run *run, GPtrArray *mandates, const Verdict *made)
{
    FOR_EACH (Mandate, mandate, mandates)
        if (is_due(run, mandate))
            ask_operator(run, mandate, made);
    g_ptr_array_set_size(mandates, 0);
}

void twins_spare(Run *run, const Mandate *creator)
{
    const Verdict *made = creator->actual;
    g_autofree char *label = object_label(made->type, made->result.id);
    Lookalikes *group = g_hash_table_lookup(run->doomed, label);
    if (!group)
        return;
    if (group->unsorted)
        sort_by_key(run, group);

    g_autoptr(GPtrArray) keys = verdict_keys_of(made, run->baseline, &made->result);
    FOR_EACH (const UniqueKey, key, keys) {
        FOR_EACH (Mandate, mandate, g_hash_table_lookup(group->by_key, key->text)) {
            if (!is_due(run, mandate))
                continue;
            gboolean is_same = key->global || made->provider == mandate->approved->old_provider;
            if (is_same && !may_linger(mandate->approved) && !is_under_way(run, mandate))
                spare(run, mandate, made);
            else
                ask_operator(run, mandate, made);
        }
    }
    ask_about_each(run, group->keyless, made);
    if (!keys)
        ask_about_each(run, group->keyed, made);
}
