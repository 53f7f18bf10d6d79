/* The parts of path.h that read and change values. */
#include "base/path.h"

#include "base/error.h"
#include "base/intern.h"

static const Value *child_of(const Value *parent, const PathPart *part)
{
    if (value_kind(parent) == VALUE_UNKNOWN)
        return parent;
    if (part->key)
        return value_get(parent, part->key);
    return value_kind(parent) == VALUE_LIST && !part->wildcard ? value_at(parent, part->index)
                                                               : NULL;
}

const Value *path_get(const Value *root, const Path *path)
{
    for (guint i = 0; i < path->length; i++)
        root = child_of(root, &path->parts[i]);
    return root;
}

const Value *path_lookup(const Value *root, const char *text)
{
    g_autoptr(Path) path = path_parse(text, NULL);
    return path ? path_get(root, path) : NULL;
}

static Value *list_with(const Value *list, guint index, const Value *item)
{
    Value *result = value_new_list();
    for (guint i = 0; i <= value_count(list); i++) {
        const Value *kept = i == index ? item : value_at(list, i);
        if (kept)
            value_list_take(result, value_ref(kept));
    }
    return result;
}

/* `parent`, which is unset or suits `part`, with `item` there. */
static Value *with_child(const Value *parent, const PathPart *part, const Value *item)
{
    if (!part->key)
        return list_with(parent, part->index, item);
    Value *map = value_merge(parent, NULL);
    value_map_take(map, part->key, value_ref(item));
    return map;
}

static gboolean check_settable(const Value *parent, const PathPart *part, GError **error)
{
    ValueKind wanted = part->key ? VALUE_MAP : VALUE_LIST;
    if (part->wildcard)
        return fail(error, "a wildcard cannot be set");
    if (!value_is_unset(parent) && value_kind(parent) != wanted)
        return fail(error, "the path needs %s where there is %s", value_kind_name(wanted),
                    value_kind_name(value_kind(parent)));
    if (!part->key && part->index > value_count(parent))
        return fail(error, "index %u is past the end of a list of %u", part->index,
                    value_count(parent));
    return TRUE;
}

static Value *set_from(const Value *parent, const Path *path, guint depth, const Value *item,
                       GError **error)
{
    const PathPart *part = &path->parts[depth];
    if (value_kind(parent) == VALUE_UNKNOWN || (!item && parent && !child_of(parent, part)))
        return value_ref(parent);
    if (!check_settable(parent, part, error))
        return NULL;
    if (depth + 1 == path->length)
        return with_child(parent, part, item);

    g_autoptr(Value) child = set_from(child_of(parent, part), path, depth + 1, item, error);
    return child ? with_child(parent, part, child) : NULL;
}

Value *path_set(const Value *root, const Path *path, const Value *item, GError **error)
{
    return set_from(root, path, 0, item, error);
}

static Value *copy_from(const Value *target, const Value *source, const Path *path, guint depth);

static Value *copy_child(const Value *target, const Value *source, const PathPart *part,
                         const Path *path, guint depth)
{
    const Value *before = child_of(target, part);
    g_autoptr(Value) after = copy_from(before, child_of(source, part), path, depth + 1);
    gboolean resizes_list = !part->key && (!before || !after);
    if (after == before || resizes_list || !check_settable(target, part, NULL))
        return value_ref(target);
    return with_child(target, part, after);
}

static Value *copy_every_child(const Value *target, const Value *source, const Path *path,
                               guint depth)
{
    Value *result = value_ref(target);
    const Value *const sides[] = {target, source};
    for (guint side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (guint i = 0; i < value_count(sides[side]); i++) {
            const char *key = value_key_at(sides[side], i);
            PathPart part = {.key = key, .index = key ? 0 : i};
            value_assign(&result, copy_child(result, source, &part, path, depth));
        }
    }
    return result;
}

static Value *copy_from(const Value *target, const Value *source, const Path *path, guint depth)
{
    if (depth == path->length)
        return value_ref(source);
    const PathPart *part = &path->parts[depth];
    return part->wildcard ? copy_every_child(target, source, path, depth)
                          : copy_child(target, source, part, path, depth);
}

Value *path_copy(const Value *root, const Value *source, const Path *path)
{
    return copy_from(root, source, path, 0);
}

typedef struct {
    GString *path;
    PathDifference report;
    gpointer data;
} Comparison;

static void compare_maps(Comparison *comparison, const Value *before, const Value *after);

static gboolean is_open_map(const Value *value)
{
    return value_kind(value) == VALUE_MAP && !value_is_secret(value);
}

static void compare_key(Comparison *comparison, const char *key, const Value *before,
                        const Value *after)
{
    if (value_is_unset(before) && value_is_unset(after))
        return;
    if (value_equal(before, after) && !value_has_unknown(after))
        return;

    gsize length = comparison->path->len;
    path_append_key(comparison->path, key);
    if (is_open_map(before) && is_open_map(after))
        compare_maps(comparison, before, after);
    else
        comparison->report(intern(comparison->path->str), before, after, comparison->data);
    g_string_truncate(comparison->path, length);
}

static void compare_maps(Comparison *comparison, const Value *before, const Value *after)
{
    guint i = 0;
    guint j = 0;
    while (value_key_at(before, i) || value_key_at(after, j)) {
        const char *left = value_key_at(before, i);
        const char *right = value_key_at(after, j);
        const char *key = !right || (left && strcmp(left, right) < 0) ? left : right;
        const Value *old_item = key == left ? value_at(before, i++) : NULL;
        const Value *new_item = key == right ? value_at(after, j++) : NULL;
        compare_key(comparison, key, old_item, new_item);
    }
}

void path_differences(const Value *before, const Value *after, PathDifference report, gpointer data)
{
    g_autoptr(GString) path = g_string_new(NULL);
    compare_maps(&(Comparison){path, report, data}, before, after);
}

gboolean path_part_selects(const PathPart *part, const Value *container, guint index)
{
    const char *key = value_key_at(container, index);
    return part->wildcard || (key == part->key && (key || index == part->index));
}
