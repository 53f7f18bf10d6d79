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

/* The lists that hold all the decisions about a resource. Any may be NULL. */
typedef struct {
    const GPtrArray *lists[3];
} Candidates;

static Candidates candidates_for(const Choices *choices, const char *name, const char *urn)
{
    return (Candidates){{g_hash_table_lookup(choices->by_subject, name),
                         g_hash_table_lookup(choices->by_subject, urn), choices->globs}};
}

GPtrArray *choices_about(const Choices *choices, const char *name, const char *urn)
{
    Candidates candidates = candidates_for(choices, name, urn);
    GPtrArray *found = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(candidates.lists); i++) {
        FOR_EACH (Decision, decision, candidates.lists[i]) {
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

/* `kinds` has a bit for each DecisionKind that will do. */
static const Decision *find_last(const Choices *choices, guint kinds, const char *name,
                                 const char *urn)
{
    if (!(choices->kinds & kinds))
        return NULL;
    Candidates candidates = candidates_for(choices, name, urn);
    const Decision *last = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(candidates.lists); i++)
        FOR_EACH (const Decision, decision, candidates.lists[i])
            if (kinds & 1U << decision->kind && (!last || decision > last) &&
                name_matches(subject_of(decision), name, urn))
                last = decision;
    return last;
}

const Decision *choices_find(const Choices *choices, DecisionKind kind, const char *name,
                             const char *urn)
{
    return find_last(choices, 1U << kind, name, urn);
}

Strategy choices_strategy(const Choices *choices, const char *name, const char *urn)
{
    const Decision *last =
        find_last(choices, 1U << DECISION_DELETE_FIRST | 1U << DECISION_CREATE_FIRST, name, urn);
    if (!last)
        return STRATEGY_NONE;
    return last->kind == DECISION_DELETE_FIRST ? STRATEGY_DELETE_FIRST : STRATEGY_CREATE_FIRST;
}

gboolean choices_check(const Choices *choices, const Plan *plan, const Decisions *vetted,
                       GError **error)
{
    g_autoptr(GHashTable) excused = decisions_as_set(vetted);
    for (guint i = 0; i < choices->decisions->len; i++) {
        const Decision *decision = &g_array_index(choices->decisions, Decision, i);
        const char *subject = subject_of(decision);
        if (plan_names_one(plan, subject) || g_hash_table_contains(excused, decision))
            continue;
        g_autoptr(GPtrArray) selected = plan_select(plan, subject, error);
        if (!selected)
            return FALSE;
    }
    return TRUE;
}
