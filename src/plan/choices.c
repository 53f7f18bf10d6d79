#include "plan/choices.h"

#include "base/each.h"
#include "base/intern.h"

struct Choices {
    Decisions *decisions;
    GHashTable *by_subject; /* From an interned name or URN to its Decisions. */
    GPtrArray *globs;
    guint kinds;
};

static const char *subject_of(const Decision *decision)
{
    return decision->kind == DECISION_RENAME ? decision->other : decision->name;
}

static GPtrArray *list_for(Choices *choices, const char *subject)
{
    if (name_is_glob(subject))
        return choices->globs;
    GPtrArray *list = g_hash_table_lookup(choices->by_subject, subject);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(choices->by_subject, (gpointer)subject, list);
    }
    return list;
}

Choices *choices_new(const Decisions *decisions)
{
    Choices *choices = g_new0(Choices, 1);
    choices->decisions = decisions ? g_array_ref((Decisions *)decisions) : decisions_new();
    choices->by_subject =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    choices->globs = g_ptr_array_new();
    for (guint i = 0; i < choices->decisions->len; i++) {
        Decision *decision = &g_array_index(choices->decisions, Decision, i);
        g_ptr_array_add(list_for(choices, intern(subject_of(decision))), decision);
        choices->kinds |= 1U << decision->kind;
    }
    return choices;
}

void choices_free(Choices *choices)
{
    g_array_unref(choices->decisions);
    g_hash_table_unref(choices->by_subject);
    g_ptr_array_unref(choices->globs);
    g_free(choices);
}

const Decisions *choices_decisions(const Choices *choices)
{
    return choices->decisions;
}

gboolean choices_have(const Choices *choices, DecisionKind kind)
{
    return (choices->kinds & 1U << kind) != 0;
}

static int compare_places(gconstpointer left, gconstpointer right)
{
    return (int)(*(const Decision *const *)left - *(const Decision *const *)right);
}

GPtrArray *choices_about(const Choices *choices, const char *name, const char *urn)
{
    const GPtrArray *const lists[] = {g_hash_table_lookup(choices->by_subject, name),
                                      g_hash_table_lookup(choices->by_subject, urn),
                                      choices->globs};
    GPtrArray *found = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++) {
        FOR_EACH (Decision, decision, lists[i]) {
            if (!name_matches(subject_of(decision), name, urn))
                continue;
            found = found ? found : g_ptr_array_new();
            g_ptr_array_add(found, decision);
        }
    }
    if (found)
        g_ptr_array_sort(found, compare_places);
    return found;
}

const Decision *choices_find(const Choices *choices, DecisionKind kind, const char *name,
                             const char *urn)
{
    g_autoptr(GPtrArray) about =
        choices_have(choices, kind) ? choices_about(choices, name, urn) : NULL;
    const Decision *last = NULL;
    FOR_EACH (const Decision, decision, about)
        if (decision->kind == kind)
            last = decision;
    return last;
}

Strategy choices_strategy(const Choices *choices, const char *name, const char *urn)
{
    const Decision *delete_first = choices_find(choices, DECISION_DELETE_FIRST, name, urn);
    const Decision *create_first = choices_find(choices, DECISION_CREATE_FIRST, name, urn);
    if (create_first && (!delete_first || create_first > delete_first))
        return STRATEGY_CREATE_FIRST;
    return delete_first ? STRATEGY_DELETE_FIRST : STRATEGY_NONE;
}

gboolean choices_check(const Choices *choices, const Plan *plan, const Decisions *vetted,
                       GError **error)
{
    for (guint i = 0; i < choices->decisions->len; i++) {
        const Decision *decision = &g_array_index(choices->decisions, Decision, i);
        const char *subject = subject_of(decision);
        if (plan_names_one(plan, subject) || decisions_contain(vetted, decision))
            continue;
        g_autoptr(GPtrArray) selected = plan_select(plan, subject, error);
        if (!selected)
            return FALSE;
    }
    return TRUE;
}
