#include "resource/overlay.h"

#include "base/each.h"
#include "base/path.h"
#include "base/secrets.h"
#include "resource/options.h"

static Value *with_key(const Value *map, const char *key, const Value *item)
{
    Value *result = value_merge(map, NULL);
    value_map_take(result, key, value_ref(item));
    return result;
}

static Value *with_path(const Value *root, const char *text, const Value *item, GError **error)
{
    g_autoptr(Path) path = path_parse(text, error);
    Value *result = path ? path_set(root, path, item, error) : NULL;
    if (path && !result)
        g_prefix_error(error, "cannot set %s: ", text);
    return result;
}

const Value *overlay_set_of(const Value *overlay, const char *patch_id)
{
    return patch_id ? value_get(value_get(overlay, "sets"), patch_id) : NULL;
}

const char *overlay_patch_id_at(const Value *overlay, guint index)
{
    return value_key_at(value_get(overlay, "sets"), index);
}

const Value *overlay_own_inputs(const Value *overlay, const Object *target)
{
    return overlay ? value_get(overlay, "inputs") : target->inputs;
}

void overlay_add_paths(const Value *overlay, GPtrArray **paths)
{
    const Value *sets = value_get(overlay, "sets");
    for (guint i = 0; i < value_count(sets); i++)
        for (guint j = 0; j < value_count(value_at(sets, i)); j++)
            names_add(paths, value_key_at(value_at(sets, i), j));
}

static gboolean is_patched(const Value *overlay, const char *path)
{
    g_autoptr(GPtrArray) paths = NULL;
    overlay_add_paths(overlay, &paths);
    return paths_overlap(paths, path);
}

Value *overlay_apply_set(const Value *inputs, const Value *set, GError **error)
{
    Value *result = value_ref(inputs);
    for (guint i = 0; result && i < value_count(set); i++)
        value_assign(&result, with_path(result, value_key_at(set, i), value_at(set, i), error));
    return result;
}

Value *overlay_apply(const Value *overlay, const Value *inputs, GError **error)
{
    const Value *sets = value_get(overlay, "sets");
    Value *result = value_ref(inputs);
    for (guint i = 0; result && i < value_count(sets); i++)
        value_assign(&result, overlay_apply_set(result, value_at(sets, i), error));
    return result;
}

Value *overlay_unpatched_outputs(const Value *overlay, const Value *outputs)
{
    const Value *originals = value_get(overlay, "outputs");
    Value *result = value_ref(outputs);
    for (guint i = 0; i < value_count(originals); i++) {
        const Value *original = value_at(value_at(originals, i), 0);
        Value *restored = with_path(result, value_key_at(originals, i), original, NULL);
        if (restored)
            value_assign(&result, restored);
    }
    return result;
}

static Value *without_paths(const Value *set, const Value *taken)
{
    Value *rest = value_merge(set, NULL);
    for (guint i = 0; i < value_count(set); i++)
        for (guint j = 0; j < value_count(taken); j++)
            if (path_within(value_key_at(set, i), value_key_at(taken, j)))
                value_map_take(rest, value_key_at(set, i), NULL);
    return rest;
}

/* A patch takes a path over from any that set it before, such as one that the state forgot. */
static Value *sets_with(const Value *sets, const char *patch_id, const Value *set)
{
    Value *result = value_new_map();
    for (guint i = 0; i < value_count(sets); i++)
        value_map_take(result, value_key_at(sets, i), without_paths(value_at(sets, i), set));
    value_map_take(result, patch_id, value_ref(set));
    return result;
}

Value *overlay_with_set(const Value *overlay, const Object *target, const char *patch_id,
                        const Value *set)
{
    g_autoptr(Value) sets = sets_with(value_get(overlay, "sets"), patch_id, set);
    if (value_count(sets) == 0)
        return NULL;
    Value *result = with_key(overlay, "sets", sets);
    value_map_take(result, "inputs", value_ref(overlay_own_inputs(overlay, target)));
    return result;
}

static gboolean shows(const Value *output, const Value *written);

/* The one item of `outputs` that shows all that is written; NULL if none does, or several do. */
static const Value *item_showing(const Value *outputs, const Value *written)
{
    const Value *found = NULL;
    for (guint i = 0; i < value_count(outputs); i++) {
        if (!shows(value_at(outputs, i), written))
            continue;
        if (found)
            return NULL;
        found = value_at(outputs, i);
    }
    return found;
}

static gboolean shows(const Value *output, const Value *written)
{
    for (guint i = 0; i < value_count(written); i++) {
        const char *key = value_key_at(written, i);
        const Value *item = value_at(written, i);
        if (key ? !shows(value_get(output, key), item) : !item_showing(output, item))
            return FALSE;
    }
    g_autofree char *expected = value_scalar_text(written);
    g_autofree char *actual = value_scalar_text(output);
    return !expected || g_strcmp0(expected, actual) == 0;
}

/* The output for a path into the inputs. A provider may list the items in another order. */
static const Value *output_for(const Value *outputs, const Value *inputs, const char *text)
{
    g_autoptr(Path) path = path_parse(text, NULL);
    for (guint i = 0; path && i < path->length; i++) {
        const PathPart *part = &path->parts[i];
        gboolean has_several = value_count(outputs) > 1 || value_count(inputs) > 1;
        inputs = part->key ? value_get(inputs, part->key) : value_at(inputs, part->index);
        if (part->key)
            outputs = value_get(outputs, part->key);
        else if (value_kind(outputs) != VALUE_LIST)
            return NULL;
        else if (has_several)
            outputs = inputs ? item_showing(outputs, inputs) : NULL;
        else
            outputs = value_at(outputs, part->index);
    }
    return path ? outputs : NULL;
}

Value *overlay_inputs_between(const Value *before, const Value *after, const Object *target,
                              GError **error)
{
    g_autoptr(Value) unpatched = overlay_unpatched_outputs(before, target->outputs);
    g_autoptr(GPtrArray) paths = NULL;
    overlay_add_paths(before, &paths);

    const Value *own = overlay_own_inputs(before, target);
    Value *inputs = overlay_apply(after, own, error);
    FOR_EACH (const char, path, inputs ? paths : NULL) {
        const Value *replaced = output_for(unpatched, own, path);
        if (is_patched(after, path) || path_lookup(inputs, path) || value_is_unset(replaced))
            continue;
        Value *restored = with_path(inputs, path, replaced, NULL);
        if (restored)
            value_assign(&inputs, restored);
    }
    return inputs;
}

static void keep_original(const char *path, const Value *before, G_GNUC_UNUSED const Value *after,
                          gpointer originals)
{
    Value *box = value_new_list();
    if (before)
        value_list_take(box, value_ref(before));
    value_map_take(originals, path, box);
}

Value *overlay_after_patch(const Value *overlay, const Value *unpatched, const Value *outputs)
{
    g_autoptr(Value) originals = value_new_map();
    path_differences(unpatched, outputs, keep_original, originals);
    return overlay ? with_key(overlay, "outputs", originals) : NULL;
}

Value *overlay_after_update(const Value *overlay, const Value *inputs, const Value *outputs_before,
                            const Value *outputs_after)
{
    if (!overlay)
        return NULL;

    const Value *originals = value_get(overlay, "outputs");
    Value *kept = value_new_map();
    for (guint i = 0; i < value_count(originals); i++) {
        const char *path = value_key_at(originals, i);
        if (is_patched(overlay, path) ||
            value_equal(path_lookup(outputs_before, path), path_lookup(outputs_after, path)))
            value_map_take(kept, path, value_ref(value_at(originals, i)));
    }
    g_autoptr(Value) marked = secrets_mark_copies(inputs);
    Value *result = with_key(overlay, "inputs", marked);
    value_map_take(result, "outputs", kept);
    return result;
}
