/* Finds a stored resource's live object, minding that its provider may have changed since. */
#include "verdict/decide/kinds.h"

#include "base/each.h"

/* The configuration that the object was made with, if its provider has another now; or NULL. */
static const Entry *former_provider(const Verdict *verdict, const Baseline *baseline)
{
    const Verdict *current = verdict->kin.provider;
    const Entry *former = current ? baseline_provider_entry(baseline, verdict->old) : NULL;
    return former && !value_equal(former->object.inputs, current->result.inputs) ? former : NULL;
}

static gboolean must_move(const Verdict *verdict, Inquiry *inquiry, const Entry *former,
                          gboolean *out_moves)
{
    const Verdict *current = verdict->kin.provider;
    if (current->old == former) {
        *out_moves = current->action == ACTION_REPLACE;
        return TRUE;
    }
    g_auto(Proposal) proposal = {0};
    gboolean ok = inquiry_compare_configs(inquiry, current->package, former->object.inputs,
                                          current->result.inputs, &proposal);
    *out_moves = each_at(proposal.replace_paths, 0) != NULL;
    return ok;
}

static gboolean look_in_old_place(Verdict *verdict, Inquiry *inquiry)
{
    GError *error = NULL;
    Provider *provider =
        baseline_stored_provider(inquiry->baseline, verdict->old, &inquiry->call, &error);
    if (!provider)
        return inquiry_fail(inquiry, error);
    if (!inquiry_refresh(inquiry, provider, verdict->stored, &verdict->live))
        return FALSE;
    verdict->moved = verdict->live.id != NULL;
    verdict->old_provider = provider;
    return TRUE;
}

/* What a newly configured provider cannot see may still be where the old configuration points. */
static void look_for_lost(Verdict *verdict, Inquiry *inquiry)
{
    g_auto(Inquiry) quiet;
    inquiry_init(&quiet, inquiry->baseline, verdict->urn, verdict->type, NULL);
    if (!look_in_old_place(verdict, &quiet))
        inquiry_report(inquiry, SEVERITY_WARNING, NULL,
                       "the provider's new configuration does not find \"%s\", and the old one no "
                       "longer works; if it still exists there, belay stops tracking it",
                       verdict->old->object.id);
}

gboolean decide_find_live(Verdict *verdict, Inquiry *inquiry)
{
    verdict->old_provider = verdict->provider;
    if (!verdict->old || verdict->old->pending_replacement)
        return TRUE;

    const Entry *former = former_provider(verdict, inquiry->baseline);
    gboolean moves = FALSE;
    if (former && !must_move(verdict, inquiry, former, &moves))
        return FALSE;
    if (moves)
        return look_in_old_place(verdict, inquiry);

    if (!inquiry_refresh(inquiry, verdict->provider, verdict->stored, &verdict->live))
        return FALSE;
    if (former && !verdict->live.id)
        look_for_lost(verdict, inquiry);
    return TRUE;
}
