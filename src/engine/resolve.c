#include "engine/resolve.h"

#include "base/each.h"
#include "base/error.h"
#include "plan/decision.h"
#include "resource/notes.h"
#include "resource/secrecy.h"
#include "resource/urn.h"
#include "verdict/baseline/inquiry.h"

static GPtrArray *select_operations(const Snapshot *snapshot, const char *pattern,
                                    gboolean just_one, GError **error)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    g_autoptr(GString) open = g_string_new(NULL);
    FOR_EACH (Operation, operation, snapshot->operations) {
        const char *urn = operation->entry->urn;
        g_string_append_printf(open, "\n  %s (%s %s)", urn, operation_kind_name(operation->kind),
                               urn_name(urn));
        if (name_matches(pattern, urn_name(urn), urn))
            g_ptr_array_add(matches, operation);
    }
    if (matches->len == 0)
        fail_with(error, BELAY_ERROR_USAGE, "\"%s\" has no open operation%s%s", pattern,
                  open->len ? "; these do:" : "", open->str);
    else if (matches->len > 1 && (just_one || !name_is_glob(pattern)))
        fail_with(error, BELAY_ERROR_USAGE, "\"%s\" is ambiguous; name one of these:%s", pattern,
                  open->str);
    else
        return g_steal_pointer(&matches);
    return NULL;
}

static gboolean read_object(Baseline *baseline, Entry *entry, const char *id, GError **error)
{
    g_auto(Inquiry) inquiry;
    inquiry_init(&inquiry, baseline, entry->urn, entry->type, NULL);
    Provider *provider = baseline_stored_provider(baseline, entry, &inquiry.call, error);
    if (!provider)
        return FALSE;

    g_auto(Object) found = {0};
    if (!inquiry_look_up(&inquiry, provider, id, entry->object.inputs, &found))
        return fail(error, "%s",
                    ((const Diagnostic *)each_at(inquiry.diagnostics, inquiry.diagnostics->len - 1))
                        ->message);
    secrecy_carry_over(&found, &entry->object, &entry->options);
    object_assign(&entry->object, &found);
    return TRUE;
}

static gboolean share_id(const Entry *a, const Entry *b)
{
    return a->type == b->type && g_strcmp0(a->object.id, b->object.id) == 0;
}

/* Changes the other entries as the create's result would have. `replaced` may be NULL. */
static void make_way(const Baseline *baseline, const Entry *adopted, const Entry *replaced,
                     const Value *followers)
{
    FOR_EACH (const Entry, other, baseline->snapshot->entries) {
        g_autoptr(Entry) changed = other == replaced ? entry_giving_way(other, adopted)
                                                     : entry_left_behind(other, followers);
        g_autoptr(Entry) doubted = NULL;
        if (other->key != adopted->key && entry_is_real(other) && share_id(other, adopted))
            doubted = entry_in_doubt(changed ? changed : other, urn_name(adopted->urn));
        if (doubted || changed)
            store_put(baseline->setup.store, doubted ? doubted : changed);
    }
}

static gboolean adopt(Baseline *baseline, const Operation *operation, const char *id,
                      GError **error)
{
    Store *store = baseline->setup.store;
    g_autoptr(Entry) entry = entry_copy(operation->entry);
    if (operation->kind != OPERATION_CREATING) {
        /* Its entry is still there, and the next refresh finds out how far the change got. */
        return g_strcmp0(id, entry->object.id) == 0 ||
               fail(error,
                    "%s is in the state already, so there is nothing to adopt; discard the "
                    "operation instead",
                    urn_name(entry->urn));
    }
    if (!read_object(baseline, entry, id, error))
        return FALSE;

    const Stored *earlier = baseline_find(baseline, entry->urn);
    gboolean is_another =
        earlier && !earlier->entry->pending_replacement &&
        (!share_id(earlier->entry, entry) || earlier->entry->provider_id != entry->provider_id);
    entry->key = earlier && !is_another ? earlier->entry->key : 0;
    make_way(baseline, entry, is_another ? earlier->entry : NULL,
             value_get(operation->entry->context, CONTEXT_FOLLOWERS));
    entry_set_note(entry, CONTEXT_FOLLOWERS, NULL);
    store_put(store, entry);
    return TRUE;
}

gboolean resolve_operations(Baseline *baseline, const char *pattern, const char *id, GError **error)
{
    Store *store = baseline->setup.store;
    g_autoptr(GPtrArray) operations =
        select_operations(baseline->snapshot, pattern, id != NULL, error);
    if (!operations)
        return FALSE;

    store_begin_run(store, "state resolve", "");
    if (id && !adopt(baseline, operations->pdata[0], id, error)) {
        store_end_run(store, "failed", NULL);
        return FALSE;
    }
    FOR_EACH (const Operation, operation, operations)
        store_close_operation(store, operation->key);
    return store_end_run(store, "done", error);
}
