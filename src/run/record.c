/* What each result does to the state. */
#include "run/mandate.h"

#include "base/each.h"
#include "base/secrets.h"
#include "resource/notes.h"
#include "resource/overlay.h"
#include "resource/secrecy.h"
#include "verdict/recording.h"

/* Writes the verdict's result, over `earlier` unless that is NULL. */
static void write_result(Run *run, const Verdict *verdict, const Entry *earlier, Value *init_errors)
{
    Entry *entry = verdict_entry(verdict, run->baseline);
    entry->key = earlier ? earlier->key : 0;
    entry->init_errors = init_errors;
    entry->tainted = init_errors && !verdict->live.id && verdict->provider->taints_half_made;
    ledger_take(run->ledger, entry);
}

void record_kept(Run *run, Verdict *verdict)
{
    const Entry *current = ledger_current(run->ledger, verdict->old);
    /* A patch may have come off since the verdict was reached. */
    if (current && verdict->old->patches && current->patches != verdict->old->patches) {
        const Value *inputs = overlay_own_inputs(verdict->patches, &verdict->result);
        Value *patches = overlay_after_update(current->patches, inputs, NULL, NULL);
        object_assign(&verdict->result, &current->object);
        value_assign(&verdict->patches, patches);
    }
    write_result(run, verdict, current, NULL);
}

void record_refreshed(Run *run, const Verdict *verdict)
{
    if (!verdict->result.id)
        return;
    Entry *entry = entry_copy(ledger_current(run->ledger, verdict->old));
    object_assign(&entry->object, &verdict->result);
    ledger_take(run->ledger, entry);
}

static Value *list_of_failure(const char *failure)
{
    if (!failure)
        return NULL;
    g_autofree char *masked = secrets_mask(failure);
    Value *list = value_new_list();
    value_list_take(list, value_new_string(masked));
    return list;
}

static void mark_followers(Run *run, const Value *followers)
{
    for (guint i = 0; i < value_count(followers); i++) {
        const Entry *current = ledger_find(run->ledger, value_key_at(followers, i));
        Entry *marked = current ? entry_left_behind(current, followers) : NULL;
        if (marked)
            ledger_take(run->ledger, marked);
    }
}

void record_result(Run *run, Mandate *mandate, Action op, const Object *object, const char *failure)
{
    Verdict *verdict = mandate->actual;
    const Entry *earlier = op == ACTION_UPDATE ? ledger_find(run->ledger, verdict->urn)
                                               : ledger_current(run->ledger, verdict->old);
    /* An old object that still exists keeps its entry until it is deleted. */
    if (verdict->action == ACTION_REPLACE && earlier && !earlier->pending_replacement)
        earlier = NULL;
    else
        mandate->awaits_owner = FALSE;
    if (verdict_recreates(verdict))
        mark_followers(run, mandate->followers);

    object_assign(&verdict->result, object);
    if (op == ACTION_CREATE)
        object_clear(&verdict->live);
    else if (failure)
        value_assign(&verdict->result.inputs, value_ref(verdict->live.inputs));
    secrecy_mark(&verdict->result, &verdict->goal->options);
    write_result(run, verdict, earlier, list_of_failure(failure));
}

void record_removed(Run *run, Mandate *mandate)
{
    const Entry *current = ledger_current(run->ledger, mandate->approved->old);
    if (!mandate->approved->goal || current->superseded) {
        ledger_remove(run->ledger, current);
        return;
    }
    Entry *entry = entry_copy(current);
    entry->pending_replacement = TRUE;
    value_assign(&entry->patches, NULL);
    ledger_take(run->ledger, entry);
}

/* Its object lives on under another name. Users that the run does not reach must still know it. */
static void hand_over_users(Run *run, const Verdict *forgotten)
{
    const Verdict *heir = forgotten->terms.taken_over_by;
    if (!heir || ledger_find(run->ledger, forgotten->urn) || !ledger_find(run->ledger, heir->urn))
        return;
    g_autoptr(GHashTable) renames = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(renames, (gpointer)forgotten->urn, (gpointer)heir->urn);
    FOR_EACH (const Use, use, forgotten->ties.users) {
        const Entry *user = use->user == heir ? NULL : ledger_current(run->ledger, use->user->old);
        Entry *renamed = user ? entry_rename(user, renames) : NULL;
        if (renamed)
            ledger_take(run->ledger, renamed);
    }
}

void record_deleted(Run *run, Mandate *mandate)
{
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_ptr_array_add(gone, mandate);
    FOR_EACH (Mandate, owner, gone) {
        owner->deleted = TRUE;
        record_removed(run, owner);
        hand_over_users(run, owner->approved);
        FOR_EACH (const Use, use, owner->approved->ties.users) {
            Mandate *user = &run->mandates[use->user->index];
            if (user->awaits_owner && use->user->ties.owner == owner->approved) {
                user->awaits_owner = FALSE;
                g_ptr_array_add(gone, user);
            }
        }
    }
}

void record_history(Run *run, const PlanStep *step, StepStatus status, gint64 started)
{
    StepRecord record = {
        .op = action_name(status == STEP_SKIPPED ? step->op : run_real_op(run, step)),
        .urn = step->resource->urn,
        .type = step->resource->type,
        .status = step_status_name(status),
        .started = started,
        .seconds =
            status == STEP_SKIPPED ? 0 : (double)(g_get_real_time() - started) / G_USEC_PER_SEC,
    };
    store_record_step(run->baseline->setup.store, &record);
}
