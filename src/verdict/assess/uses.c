/* Which stored resources use which. */
#include "verdict/assess/assessment.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/notes.h"
#include "verdict/baseline/mentions.h"

/* Whether the option deletedWith means this object, of those that have had its URN. A user with no
 * owner gets a delete of its own, as the first of entries that name each other must. */
static gboolean owns(const Baseline *baseline, const Stored *used, const Stored *user)
{
    if (used->entry->urn != user->entry->options.deleted_with || used->place > user->place)
        return FALSE;
    const Stored *first = g_hash_table_lookup(baseline->by_urn, used->entry->urn);
    const Stored *former = first->entry->superseded ? first : first->twin;
    if (g_strcmp0(entry_replace_due(user->entry), DUE_BY_DELETED_WITH) == 0)
        return used == former && !former->twin;
    /* With no note to go by, old goes with old, and current with current. */
    return used->entry->superseded == (former && user->entry->superseded);
}

static void add_use(const Baseline *baseline, Verdict *user, Verdict *used, const char *property)
{
    if (!user->ties.uses)
        user->ties.uses = g_ptr_array_new_with_free_func(g_free);
    if (!used->ties.users)
        used->ties.users = g_ptr_array_new();

    gboolean is_owner = owns(baseline, used->stored, user->stored);
    /* A doubtful owner spares no delete, but may still take the user along. */
    gboolean may_be_owner = used->old->urn == user->old->options.deleted_with &&
                            used->old->superseded == user->old->superseded;
    /* What is on its way out is not worth a question, and loses nothing by going first. */
    gboolean holds = is_owner || may_be_owner || used->old->urn == user->old->provider ||
                     (property && (!user->goal || verdict_is_patch(user)));
    Use *use = g_memdup2(&(Use){user, used, property, holds}, sizeof *use);
    g_ptr_array_add(user->ties.uses, use);
    g_ptr_array_add(used->ties.users, use);
    if (is_owner && verdict_deletes_object(used))
        user->ties.owner = used;
}

static Verdict *verdict_of(const Evaluation *evaluation, const Stored *stored)
{
    return g_hash_table_lookup(evaluation->claims, stored);
}

/* References are by URN, which a superseded object shares with its successor. A user whose
 * property is already as the successor would have it has moved on, unless that is being replaced
 * too, perhaps by what the superseded one was. */
static gboolean has_moved_on(const Verdict *user, const Verdict *successor, const char *property)
{
    if (!user->goal || user->excluded || !property || !successor ||
        successor->action == ACTION_REPLACE || !g_ptr_array_find(user->kin.needs, successor, NULL))
        return FALSE;
    FOR_EACH (const Change, change, user->changes)
        if (path_root(change->path) == property)
            return FALSE;
    return TRUE;
}

static void add_uses(const Evaluation *evaluation, Verdict *user, const char *urn,
                     const char *property)
{
    const Stored *stored = g_hash_table_lookup(evaluation->baseline->by_urn, urn);
    gboolean moved_on =
        stored && stored->twin && has_moved_on(user, verdict_of(evaluation, stored), property);
    for (; stored; stored = moved_on ? NULL : stored->twin) {
        Verdict *used = verdict_of(evaluation, stored);
        if (used && used->old->urn != user->old->urn &&
            (!used->implicit || used->action == ACTION_REPLACE))
            add_use(evaluation->baseline, user, used, property);
    }
}

static void link_stored(const Evaluation *evaluation, Verdict *user)
{
    const Entry *old = user->old;
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; old->links && i < old->links->len; i++) {
        const Link *link = &g_array_index(old->links, Link, i);
        g_hash_table_add(linked, (gpointer)link->urn);
        add_uses(evaluation, user, link->urn, link->property);
    }

    FOR_EACH (Verdict, awaited, user->terms.awaits) {
        const char *property = entry_input_mentioning(old, awaited->old);
        if (property)
            add_use(evaluation->baseline, user, awaited, property);
    }

    g_autoptr(GPtrArray) needs = entry_needs(old);
    FOR_EACH (const char, urn, needs) {
        if (!g_hash_table_contains(linked, urn))
            add_uses(evaluation, user, urn, NULL);
        Verdict *need = evaluation_claimant(evaluation, urn);
        if (!user->goal && need && !need->implicit && urn != old->parent)
            g_ptr_array_add(user->kin.needs, need);
    }
}

void assessment_find_uses(Assessment *assessment)
{
    gboolean matters = FALSE;
    FOR_EACH (const Verdict, verdict, assessment->verdicts)
        matters |= verdict_removes(verdict) || !verdict->goal;
    if (!matters)
        return;

    FOR_EACH (Verdict, verdict, assessment->verdicts)
        if (verdict->old)
            link_stored(assessment->evaluation, verdict);
}
