#include "verdict/decide/changes.h"

#include "base/each.h"
#include "base/path.h"
#include "base/path_tree.h"

static void add_change(const char *path, const Value *before, const Value *after, gpointer changes)
{
    changes_add(changes, path, before, after);
}

GPtrArray *changes_between(const Value *before, const Value *after)
{
    GPtrArray *changes = NULL;
    path_differences(before, after, add_change, (gpointer)&changes);
    return changes;
}

static gboolean is_nothing(const Value *value)
{
    return value_is_unset(value) || g_strcmp0(value_string(value), "") == 0 ||
           (value_is_container(value) && value_count(value) == 0);
}

/* Whether two values differ by more than the ways in which providers spell "nothing". */
static gboolean values_drifted(const Value *stored, const Value *live)
{
    return !value_equal(stored, live) && !(is_nothing(stored) && is_nothing(live));
}

static const Value *property_of(const Object *object, const char *path)
{
    const Value *output = path_lookup(object->outputs, path);
    return output ? output : path_lookup(object->inputs, path);
}

static void add_drift(Change *change, const Verdict *verdict)
{
    if (!verdict->old || verdict->live.outputs == verdict->old->object.outputs)
        return;
    const Value *stored = property_of(&verdict->old->object, change->path);
    if (!values_drifted(stored, property_of(&verdict->live, change->path)))
        return;
    change->drifted = TRUE;
    value_assign(&change->stored, value_ref(stored));
}

static gboolean copy_alters(const Value *value, const Value *source, const Path *path)
{
    g_autoptr(Value) copied = path_copy(value, source, path);
    return !value_equal(copied, value);
}

static gboolean differs_at(const Proposal *proposal, const char *changed, const char *text)
{
    g_autoptr(Path) path = path_parse(text, NULL);
    const Value *before = proposal->before;
    const Value *after = proposal->after;
    if (!path)
        return FALSE;
    if (!strchr(text, '*'))
        return value_has_unknown(path_get(after, path)) ||
               !value_equal(path_get(before, path), path_get(after, path));
    /* Both ways, since a copy adds no item to a list. */
    return value_kind(path_lookup(after, changed)) == VALUE_UNKNOWN ||
           copy_alters(before, after, path) || copy_alters(after, before, path);
}

static gboolean option_forces(const Verdict *verdict, const Proposal *proposal, const char *path)
{
    FOR_EACH (const char, watched, verdict->goal->options.replace_on_changes)
        if (path_within(path, watched) ||
            (path_within(watched, path) && differs_at(proposal, path, watched)))
            return TRUE;
    return FALSE;
}

/* A provider may force a replace by a property that shows no difference. */
static void add_unseen_forcing_paths(GPtrArray **changes, const Proposal *proposal)
{
    if (!proposal->replace_paths)
        return;
    g_autoptr(PathTree) seen = path_tree_new(NULL);
    FOR_EACH (const Change, change, *changes)
        path_tree_add(seen, change->path);
    FOR_EACH (const char, path, proposal->replace_paths) {
        if (path_tree_overlaps(seen, path))
            continue;
        changes_add(changes, path, path_lookup(proposal->before, path),
                    path_lookup(proposal->after, path));
        path_tree_add(seen, path);
    }
}

/* additionalSecretOutputs may name what a provider does not know to be secret. */
static void conceal(Change *change, const Options *options)
{
    change->hidden = paths_overlap(options->hide_diffs, change->path);
    gboolean is_named = names_contain(options->additional_secret_outputs, path_root(change->path));
    if (!is_named && !paths_overlap(options->additional_secret_outputs, change->path))
        return;
    /* A path may make only a part of it secret, so the rest is not masked elsewhere. */
    Value *(*mark)(const Value *) = is_named ? value_to_secret : value_to_masked;
    value_assign(&change->live, mark(change->live));
    value_assign(&change->stored, mark(change->stored));
    value_assign(&change->desired, mark(change->desired));
}

void changes_mark_forcing(GPtrArray *changes, const GPtrArray *paths)
{
    g_autoptr(PathTree) forcing = path_tree_new(paths);
    FOR_EACH (Change, change, changes)
        change->forces_replace |= path_tree_overlaps(forcing, change->path);
    if (changes)
        changes_sort(changes);
}

void changes_from_proposal(Verdict *verdict, const Proposal *proposal)
{
    gboolean exists = verdict->live.id != NULL;
    verdict->changes = changes_between(proposal->before, proposal->after);
    if (exists)
        add_unseen_forcing_paths(&verdict->changes, proposal);

    FOR_EACH (Change, change, verdict->changes) {
        if (exists) {
            change->forces_replace = option_forces(verdict, proposal, change->path);
            add_drift(change, verdict);
        }
        conceal(change, &verdict->goal->options);
    }
    changes_mark_forcing(verdict->changes, exists ? proposal->replace_paths : NULL);
}

static void add_drifted(const char *path, const Value *before, const Value *after, gpointer changes)
{
    if (values_drifted(before, after))
        changes_add(changes, path, before, after);
}

void changes_from_drift(Verdict *verdict)
{
    path_differences(verdict->old->object.outputs, verdict->live.outputs, add_drifted,
                     (gpointer)&verdict->changes);
    FOR_EACH (Change, change, verdict->changes)
        conceal(change, &verdict->old->options);
}

gboolean changes_force_replace(const GPtrArray *changes)
{
    const Change *first = each_at(changes, 0);
    return first && first->forces_replace;
}

gboolean changes_are_certain(const GPtrArray *changes)
{
    FOR_EACH (const Change, change, changes)
        if (change->forces_replace &&
            (!value_has_unknown(change->desired) || !value_fulfils(change->live, change->desired)))
            return TRUE;
    return FALSE;
}
