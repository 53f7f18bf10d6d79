#include "verdict/evaluate/identity.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "resource/urn.h"

static gboolean inherit_choice(Choice choice, gboolean parents)
{
    return choice == CHOICE_UNSET ? parents : choice == CHOICE_YES;
}

static void inherit_options(Goal *goal, const Verdict *parent)
{
    const Options *inherited = parent ? &parent->goal->options : &(Options){0};
    goal->options.protect = inherit_choice(goal->protect, inherited->protect);
    goal->options.retain_on_delete =
        inherit_choice(goal->retain_on_delete, inherited->retain_on_delete);
    if (!goal->options.deleted_with)
        goal->options.deleted_with = inherited->deleted_with;
}

static const char *either(const char *preferred, const char *otherwise)
{
    return preferred ? preferred : otherwise;
}

static const char *alias_urn(const Setup *setup, const Verdict *verdict, const Alias *alias)
{
    const char *parent = alias->no_parent ? NULL : either(alias->parent, verdict->parent);
    if (alias->urn)
        return alias->urn;
    return urn_make(either(alias->stack, setup->stack), either(alias->project, setup->project),
                    parent, either(alias->type, verdict->type), either(alias->name, verdict->name));
}

/* What `urn` was called while its parent had its stored URN. A name that starts with the parent's
 * is taken to have followed it, unless `same_name`. */
static const char *under_old_parent(const Setup *setup, const Verdict *parent, const char *urn,
                                    gboolean same_name)
{
    const char *name = urn_name(urn);
    g_autofree char *old_name =
        !same_name && g_str_has_prefix(name, parent->name)
            ? g_strconcat(urn_name(parent->old->urn), name + strlen(parent->name), NULL)
            : g_strdup(name);
    return urn_make(setup->stack, setup->project, parent->old->urn, urn_type(urn), old_name);
}

static Stored *find_by_alias(const Baseline *baseline, const Verdict *verdict)
{
    const Setup *setup = &baseline->setup;
    const GArray *aliases = verdict->goal->aliases;
    g_autoptr(GPtrArray) urns = NULL;
    names_add(&urns, verdict->urn);
    for (guint i = 0; aliases && i < aliases->len; i++)
        names_add(&urns, alias_urn(setup, verdict, &g_array_index(aliases, Alias, i)));

    const Verdict *parent = verdict->kin.parent;
    guint own = parent && parent->old && parent->old->urn != parent->urn ? urns->len : 0;
    for (guint i = 0; i < own; i++) {
        names_add(&urns, under_old_parent(setup, parent, urns->pdata[i], FALSE));
        names_add(&urns, under_old_parent(setup, parent, urns->pdata[i], TRUE));
    }
    FOR_EACH (const char, urn, urns)
        if (baseline_find(baseline, urn))
            return baseline_find(baseline, urn);
    return NULL;
}

static Stored *find_named(const Baseline *baseline, const char *pattern, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) matches = g_string_new(NULL);
    Stored *found = NULL;
    guint count = 0;
    FOR_EACH (Stored, stored, baseline->stored) {
        const char *urn = stored->entry->urn;
        g_ptr_array_add(names, (gpointer)urn_name(urn));
        if (stored->entry->superseded || !name_matches(pattern, urn_name(urn), urn))
            continue;
        g_string_append_printf(matches, "\n  %s", urn);
        found = stored;
        count++;
    }
    if (count == 1)
        return found;

    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = text_suggest(pattern, (const char *const *)names->pdata);
    if (count == 0)
        fail_with(error, BELAY_ERROR_USAGE, "the state has no resource named \"%s\"%s", pattern,
                  suggestion);
    else
        fail_with(error, BELAY_ERROR_USAGE, "\"%s\" is ambiguous; name one of these:%s", pattern,
                  matches->str);
    return NULL;
}

/* From a name to its Stored, or to NULL if several have it. */
static GHashTable *index_by_name(const Baseline *baseline)
{
    GHashTable *by_name = g_hash_table_new(NULL, NULL);
    FOR_EACH (Stored, stored, baseline->stored) {
        gpointer name = (gpointer)urn_name(stored->entry->urn);
        if (!stored->entry->superseded)
            g_hash_table_insert(by_name, name,
                                g_hash_table_contains(by_name, name) ? NULL : stored);
    }
    return by_name;
}

static Stored *find_renamed(Evaluation *evaluation, const Verdict *verdict, const Decision *rename)
{
    const Baseline *baseline = evaluation->baseline;
    GError **error = &evaluation->refusal;
    if (!evaluation->stored_by_name)
        evaluation->stored_by_name = index_by_name(baseline);
    Stored *stored = baseline_find(baseline, rename->name);
    stored = stored ? stored : g_hash_table_lookup(evaluation->stored_by_name, rename->name);
    stored = stored ? stored : find_named(baseline, rename->name, error);
    if (!stored)
        return NULL;
    if (baseline_find(baseline, verdict->urn))
        fail_with(error, BELAY_ERROR_USAGE, "cannot rename %s: the state already has %s",
                  rename->name, verdict->name);
    else if (stored->entry->type != verdict->type)
        fail_with(error, BELAY_ERROR_USAGE, "cannot rename %s, of type %s, to %s, of type %s",
                  rename->name, type_short_name(stored->entry->type), verdict->name,
                  type_short_name(verdict->type));
    else
        return stored;
    return NULL;
}

/* An import or a read of an object that the entry does not have starts afresh, and leaves the entry
 * over. */
static gboolean continues(const Goal *goal, const Entry *entry)
{
    const char *import_id = goal->options.import_id;
    if (g_str_equal(goal->type, STACK_REFERENCE_TYPE))
        return TRUE;
    if (goal->read_id)
        return entry->external || g_strcmp0(value_string(goal->read_id), entry->object.id) == 0;
    if (entry->external || entry->custom != goal->custom ||
        (import_id && entry->pending_replacement))
        return FALSE;
    return !import_id || import_id == entry->options.import_id ||
           g_strcmp0(import_id, entry->object.id) == 0;
}

static const Decision *rename_of(const Evaluation *evaluation, const Verdict *verdict)
{
    return choices_find(evaluation->options.choices, DECISION_RENAME, verdict->name, verdict->urn);
}

static gboolean report_rival(Evaluation *evaluation, const Verdict *verdict, const Verdict *rival)
{
    gboolean is_later = strcmp(verdict->urn, rival->urn) > 0;
    g_autofree char *message = g_strdup_printf(
        "both %s and %s claim to be the stored resource %s", is_later ? rival->name : verdict->name,
        is_later ? verdict->name : rival->name, urn_name(rival->old->urn));
    if (!evaluation->refusal && (rename_of(evaluation, verdict) || rename_of(evaluation, rival)))
        return fail_with(&evaluation->refusal, BELAY_ERROR_USAGE, "cannot rename: %s", message);
    diagnostics_add(evaluation->monitor.diagnostics, SEVERITY_ERROR, verdict->goal->position, "%s",
                    message);
    return FALSE;
}

static gboolean claim_entry(Evaluation *evaluation, Verdict *verdict)
{
    if (evaluation->refusal)
        return FALSE;
    const Decision *rename = rename_of(evaluation, verdict);
    Stored *stored = rename ? find_renamed(evaluation, verdict, rename)
                            : find_by_alias(evaluation->baseline, verdict);
    if (!stored || !continues(verdict->goal, stored->entry))
        return evaluation->refusal == NULL;

    const Verdict *rival = g_hash_table_lookup(evaluation->claims, stored);
    if (rival)
        return report_rival(evaluation, verdict, rival);
    g_hash_table_insert(evaluation->claims, stored, verdict);
    verdict_set_stored(verdict, stored);
    return TRUE;
}

gboolean identity_establish(Evaluation *evaluation, Verdict *verdict)
{
    Diagnostics *diagnostics = evaluation->monitor.diagnostics;
    Goal *goal = verdict->goal;
    if (g_hash_table_contains(evaluation->by_urn, verdict->urn)) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, goal->position,
                        "two resources of type %s are named %s", type_short_name(goal->type),
                        goal->name);
        return FALSE;
    }
    verdict->kin.parent = evaluation_find(evaluation, goal->parent);
    if (goal->parent && !verdict->kin.parent) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, goal->position,
                        "the parent of %s is not registered: %s", goal->name, goal->parent);
        return FALSE;
    }
    g_hash_table_insert(evaluation->by_urn, (gpointer)verdict->urn, verdict);
    inherit_options(goal, verdict->kin.parent);
    return claim_entry(evaluation, verdict);
}
