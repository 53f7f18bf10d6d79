/* An instance's values and its diff. */
#include "review/terraform/reader.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/path.h"
#include "base/secrets.h"
#include "review/causes.h"
#include "review/masks.h"

static Value *side_of(const Value *change, const char *key)
{
    const Value *side = value_get(change, key);
    return value_is_unset(side) ? NULL : value_ref(side);
}

static void mask_by_both_sides(Value **value, const Value *change)
{
    mask_secrets(value, value_get(change, "before_sensitive"));
    mask_secrets(value, value_get(change, "after_sensitive"));
}

void instance_read_values(Instance *instance, const Value *drift, const Value *planned)
{
    ForeignItem *item = instance->item;
    const Value *change = value_get(instance->entry, "change");
    item->before = side_of(change, instance->only_drift ? "after" : "before");
    item->after = side_of(change, "after");
    instance->undrifted = side_of(drift, "before");
    mask_unknowns(&item->after, value_get(change, "after_unknown"));

    Value **versions[] = {&item->before, &item->after, &instance->undrifted};
    for (guint i = 0; i < G_N_ELEMENTS(versions); i++) {
        mask_by_both_sides(versions[i], change);
        mask_by_both_sides(versions[i], drift);
        mask_secrets(versions[i], value_get(instance->stored, "sensitive_values"));
        mask_secrets(versions[i], value_get(planned, "sensitive_values"));
    }
    item->old_state = value_ref(item->before);
}

gboolean instance_configures(const Instance *instance, const char *attribute)
{
    return !instance->config || value_get(value_get(instance->config, "expressions"), attribute);
}

GPtrArray *instance_forcing_paths(const Instance *instance)
{
    GPtrArray *paths = g_ptr_array_new();
    FOR_EACH_VALUE (steps, value_get(value_get(instance->entry, "change"), "replace_paths")) {
        g_autoptr(GString) text = g_string_new(NULL);
        FOR_EACH_VALUE (step, steps) {
            if (value_string(step))
                path_append_key(text, value_string(step));
            else if (value_is_int(step) && value_int(step) >= 0 && text->len)
                path_append_index(text, value_int(step));
            else
                break; /* An element of a set, which has no place. */
        }
        if (text->len)
            g_ptr_array_add(paths, (gpointer)intern(text->str));
    }
    return paths;
}

static Change *add_change(Instance *instance, const char *path)
{
    const ForeignItem *item = instance->item;
    Change *change = changes_add(&instance->row->changes, path, path_lookup(item->before, path),
                                 path_lookup(item->after, path));
    const Value *stored = path_lookup(instance->undrifted, path);
    change->drifted = instance->undrifted && !value_equal(stored, change->live) &&
                      !values_differ_in_spelling(change->live, stored);
    if (change->drifted)
        value_assign(&change->stored, value_ref(stored));
    return change;
}

/* A replace works out afresh all that the provider computes, which says nothing. */
static gboolean is_noise(const Instance *instance, const char *path, const Value *before,
                         const Value *after)
{
    if (instance->row->action != ACTION_REPLACE)
        return FALSE;
    return values_differ_in_spelling(before, after) ||
           (value_kind(after) == VALUE_UNKNOWN && !instance_configures(instance, path_root(path)));
}

static void note_difference(const char *path, const Value *before, const Value *after,
                            gpointer data)
{
    Instance *instance = data;
    FOR_EACH (const Change, change, instance->row->changes) {
        if (!change->forces_replace)
            break;
        if (path_within(path, change->path))
            return;
    }
    if (!is_noise(instance, path, before, after))
        add_change(instance, path);
}

/* The diff looks into lists by itself, so a path stops where one begins. */
static const char *shown_path(const ForeignItem *item, const char *path)
{
    g_autoptr(Path) parsed = path_parse(path, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; parsed && i < parsed->length && parsed->parts[i].key; i++) {
        path_append_key(text, parsed->parts[i].key);
        if (value_is_secret(path_lookup(item->before, text->str)) ||
            value_is_secret(path_lookup(item->after, text->str)))
            break;
    }
    return text->len ? intern(text->str) : path;
}

static void add_forcing_changes(Instance *instance)
{
    g_autoptr(GPtrArray) paths = instance_forcing_paths(instance);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const char, forcing, paths) {
        const char *path = shown_path(instance->item, forcing);
        if (g_hash_table_add(seen, (gpointer)path))
            add_change(instance, path)->forces_replace = TRUE;
    }
}

static void note_drift(const char *path, const Value *stored, const Value *live, gpointer data)
{
    PlanResource *row = data;
    if (!values_differ_in_spelling(live, stored) && !values_differ_in_spelling(stored, live))
        changes_add(&row->changes, path, stored, live);
}

static Value *inputs_of(const Instance *instance)
{
    const Value *after = instance->item->after;
    Value *inputs = value_new_map();
    FOR_EACH_VALUE (value, value_kind(after) == VALUE_MAP ? after : NULL) {
        const char *key = value_key_at(after, value_index);
        if (!value_is_unset(value) &&
            (value_kind(value) != VALUE_UNKNOWN || instance_configures(instance, key)))
            value_map_take(inputs, key, value_ref(value));
    }
    return inputs;
}

void instance_find_changes(Instance *instance)
{
    const ForeignItem *item = instance->item;
    PlanResource *row = instance->row;
    const Value *id = value_get(item->before, "id");
    if (value_string(id) && !value_is_secret(id))
        row->id = secrets_mask(value_string(id));
    row->outputs = value_ref(item->after ? item->after : item->before);
    if (item->after)
        row->inputs = row->action == ACTION_SAME ? value_ref(item->after) : inputs_of(instance);
    if (!item->before || !item->after)
        return;
    if (row->action != ACTION_SAME) {
        add_forcing_changes(instance);
        path_differences(item->before, item->after, note_difference, instance);
    } else if (instance->only_drift) {
        path_differences(instance->undrifted, item->before, note_drift, row);
    }
}

void outputs_read(TerraformReader *reader)
{
    const Value *outputs = value_get(reader->document, "output_changes");
    FOR_EACH_VALUE (change, value_kind(outputs) == VALUE_MAP ? outputs : NULL) {
        g_autoptr(Value) before = side_of(change, "before");
        g_autoptr(Value) after = side_of(change, "after");
        mask_unknowns(&after, value_get(change, "after_unknown"));
        mask_by_both_sides(&before, change);
        mask_by_both_sides(&after, change);
        g_autoptr(GString) path = g_string_new(NULL);
        path_append_key(path, value_key_at(outputs, change_index));
        if (!value_equal(before, after))
            changes_add(&reader->foreign->plan->output_changes, path->str, before, after);
    }
}
