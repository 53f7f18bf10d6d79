/* A resource's values and its diff. Pulumi gives the paths that differ, and no values with them. */
#include "review/pulumi/reader.h"

#include "base/each.h"
#include "base/path.h"
#include "resource/urn.h"

static Value *tell_apart(const Value *value, G_GNUC_UNUSED gpointer data)
{
    g_autoptr(Value) other = value_is_secret(value) ? value_new_string("") : NULL;
    return value_to_masked(other);
}

static gboolean is_listed(const Value *keys, const char *key)
{
    FOR_EACH_VALUE (listed, keys)
        if (g_strcmp0(value_string(listed), key) == 0)
            return TRUE;
    return FALSE;
}

static Change *add_change(const Group *group, const char *path, const Value *before,
                          const Value *after)
{
    /* Two blinded secrets look alike, though Pulumi says that they differ. */
    g_autoptr(Value) desired = after && value_equal(before, after)
                                   ? value_rewrite(after, tell_apart, NULL)
                                   : value_ref(after);
    Change *change = changes_add(&group->item->row->changes, path, before, desired);
    const Value *stored = group->refresh && group->refresh != group->step
                              ? path_lookup(value_get(group->refresh->old, "outputs"), path)
                              : NULL;
    const Value *live =
        stored ? path_lookup(value_get(group->refresh->new, "outputs"), path) : NULL;
    change->drifted = live && !value_equal(stored, live);
    if (change->drifted) {
        value_assign(&change->stored, value_ref(stored));
        value_assign(&change->live, value_ref(live));
    }
    FOR_EACH_VALUE (hidden, value_get(group->step->new, "hideDiffs"))
        change->hidden |= value_string(hidden) && path_overlaps(path, value_string(hidden));
    return change;
}

static void note_difference(const char *path, const Value *before, const Value *after,
                            gpointer data)
{
    const Group *group = data;
    add_change(group, path, before, after)->forces_replace =
        is_listed(group->keys, path_root(path));
}

static void add_detailed_changes(const Group *group)
{
    const ForeignItem *item = group->item;
    const Value *details = group->step->detailed_diff;
    FOR_EACH_VALUE (detail, details) {
        const char *path = value_key_at(details, detail_index);
        const char *kind = text_in(detail, value_get(detail, "kind") ? "kind" : "diffKind");
        const Value *before = path_lookup(value_get(group->step->old, "outputs"), path);
        if (!before || flag_in(detail, "inputDiff"))
            before = path_lookup(item->before, path);
        add_change(group, path, before, path_lookup(item->after, path))->forces_replace =
            kind && g_str_has_suffix(kind, "-replace");
    }
}

/* For each of `keys` that no change covers yet, and that the states have. */
static void add_listed_changes(const Group *group, const Value *keys)
{
    const ForeignItem *item = group->item;
    FOR_EACH_VALUE (listed, keys) {
        const char *key = value_string(listed);
        g_autoptr(GString) path = g_string_new(NULL);
        path_append_key(path, key ? key : "");
        gboolean covered = FALSE;
        FOR_EACH (const Change, change, item->row->changes)
            covered |= path_within(change->path, path->str);
        if (key && !covered && (value_get(item->old_state, key) || value_get(item->after, key)))
            note_difference(
                path->str,
                value_get(value_get(item->before, key) ? item->before : item->old_state, key),
                value_get(item->after, key), (gpointer)group);
    }
}

/* Some providers name the forcing keys, and mark none in the detailed diff. */
static void mark_forcing(const Group *group)
{
    const PlanResource *row = group->item->row;
    gboolean any = FALSE;
    FOR_EACH (Change, change, row->changes) {
        change->forces_replace &= row->action == ACTION_REPLACE;
        any |= change->forces_replace;
    }
    if (any || row->action != ACTION_REPLACE)
        return;
    FOR_EACH (Change, change, row->changes)
        change->forces_replace = is_listed(group->keys, path_root(change->path));
}

static Value *map_in(const Value *state, const char *key)
{
    const Value *map = value_get(state, key);
    return value_kind(map) == VALUE_MAP ? value_ref(map) : state ? value_new_map() : NULL;
}

void group_find_changes(Group *group)
{
    const PulumiStep *step = group->step;
    ForeignItem *item = group->item;
    PlanResource *row = item->row;
    const char *side = step->is_refresh ? "outputs" : "inputs";
    item->before = map_in(step->old, side);
    item->after = row_has_new(row) ? map_in(step->new, side) : NULL;
    if (step->old && row_has_old(row))
        item->old_state =
            value_merge(value_get(step->old, "inputs"), value_get(step->old, "outputs"));
    row->inputs = row_has_new(row) ? map_in(step->new, "inputs") : NULL;
    row->outputs =
        map_in(value_count(value_get(step->new, "outputs")) ? step->new : step->old, "outputs");
    if (row->action != ACTION_UPDATE && row->action != ACTION_REPLACE)
        return;

    if (value_kind(step->detailed_diff) == VALUE_MAP)
        add_detailed_changes(group);
    if (!row->changes)
        add_listed_changes(group, step->diffs);
    if (!row->changes)
        path_differences(item->before, item->after, note_difference, group);
    add_listed_changes(group, group->keys);
    mark_forcing(group);
    if (row->changes)
        changes_sort(row->changes);
}

static void note_output(const char *path, const Value *before, const Value *after, gpointer plan)
{
    changes_add(&((Plan *)plan)->output_changes, path, before, after);
}

/* Only a stream gives the stack's new outputs. */
void reader_find_outputs(PulumiReader *reader)
{
    FOR_EACH (const Group, group, reader->log->is_stream ? reader->groups : NULL) {
        const Value *outputs = value_get(group->step->new, "outputs");
        if (g_str_equal(group->item->row->type, STACK_TYPE) && value_count(outputs))
            path_differences(value_get(group->step->old, "outputs"), outputs, note_output,
                             reader->foreign->plan);
    }
}
