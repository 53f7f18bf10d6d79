/* The verdict on a stored entry that has no goal: delete, forget, or a refresh. */
#include "verdict/decide/kinds.h"

#include "verdict/decide/changes.h"

static gboolean read_stored(Verdict *verdict, Inquiry *inquiry)
{
    const Entry *old = verdict->old;
    gboolean is_real = entry_is_real(old);
    if (is_real && !verdict->provider) {
        GError *error = NULL;
        verdict->provider =
            baseline_stored_provider(inquiry->baseline, old, &inquiry->call, &error);
        if (!verdict->provider)
            return inquiry_fail(inquiry, error);
    }
    if (is_real)
        return decide_find_live(verdict, inquiry);
    if (!old->pending_replacement)
        object_assign(&verdict->live, &old->object);
    return TRUE;
}

gboolean decide_leftover(Verdict *verdict, Inquiry *inquiry)
{
    const Entry *old = verdict->old;
    verdict->action = verdict->hidden ? ACTION_UNDETERMINED : ACTION_FORGET;
    if (old->external || old->pending_replacement || verdict->terms.taken_over_by)
        return TRUE;
    if (!read_stored(verdict, inquiry))
        return FALSE;
    if (!verdict->hidden &&
        (!entry_is_real(old) || (verdict->live.id && !old->options.retain_on_delete)))
        verdict->action = ACTION_DELETE;
    return TRUE;
}

gboolean decide_refresh(Verdict *verdict, Inquiry *inquiry)
{
    if (!entry_is_real(verdict->old))
        return TRUE;
    if (!read_stored(verdict, inquiry))
        return FALSE;
    if (!verdict->live.id) {
        verdict->action = ACTION_FORGET;
        return TRUE;
    }
    object_assign(&verdict->result, &verdict->live);
    changes_from_drift(verdict);
    verdict->action = verdict->changes ? ACTION_UPDATE : ACTION_SAME;
    return TRUE;
}
