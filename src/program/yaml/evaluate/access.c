/* Reading from symbols, resources, lists and maps. */
#include "program/yaml/evaluate/interpreter.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "resource/special.h"
#include "resource/urn.h"

/* The map that the output `key` is read from. */
static Value *outputs_for(const Task *resource, const char *key, GError **error)
{
    if (value_get(resource->outputs, key))
        return value_ref(resource->outputs);

    const Member *member = resource->symbol->resource.member;
    if (!member->is_open && !g_strv_contains(member->outputs, key)) {
        g_autofree char *suggestion = text_suggest(key, member->outputs);
        fail(error, "%s has no output \"%s\"%s", resource->name, key, suggestion);
        return NULL;
    }
    /* As in Pulumi: while a resource is yet to change, an output that is missing may yet come. */
    return resource->pending || value_has_unknown(resource->outputs) ? value_new_unknown()
                                                                     : value_ref(resource->outputs);
}

static gboolean names_output(const PathPart *step)
{
    return step->key && !key_is_identity(step->key);
}

static Traced *read_output(const Task *resource, const PathPart *step, GError **error)
{
    Value *outputs = outputs_for(resource, step->key, error);
    g_autoptr(Traced) traced =
        outputs ? traced_new_verbatim(outputs, &(Source){.urn = resource->urn}, NULL) : NULL;
    return traced ? traced_item(traced, step, error) : NULL;
}

static Traced *read_item(const Task *task, const Traced *from, const PathPart *step, GError **error)
{
    const char *urn = reference_urn(from->value);
    const Task *resource = g_hash_table_lookup(task->interpreter->resources, urn);
    if (urn && !resource && !key_is_identity(step->key)) {
        fail(error, "%s is of another stack, so only its id and urn can be read", urn_name(urn));
        return NULL;
    }
    if (!resource)
        return traced_item(from, step, error);

    g_autoptr(Value) outputs =
        names_output(step) ? outputs_for(resource, step->key, error) : value_ref(from->value);
    if (!outputs)
        return NULL;
    Value *marked = value_is_secret(from->value) ? value_to_masked(outputs) : value_ref(outputs);
    g_autoptr(Traced) traced = traced_new_verbatim(marked, &(Source){.urn = urn}, NULL);
    traced_add_sources(traced, from->sources, urn);
    return traced_item(traced, step, error);
}

static void refuse_instance(Task *task, const Expr *expr, const Task *group, const char *key)
{
    g_autofree const char **keys =
        (const char **)g_hash_table_get_keys_as_array(group->instances, NULL);
    g_autofree char *suggestion = text_suggest(key, keys);
    if (!*suggestion && expr->path->length == 2)
        task_report(task, SEVERITY_ERROR, expr->node,
                    "%s has no instance \"%s\"; to read an output, write ${%s[\"KEY\"].%s}",
                    group->name, key, group->name, key);
    else
        task_report(task, SEVERITY_ERROR, expr->node, "%s has no instance \"%s\"%s", group->name,
                    key, suggestion);
}

/* The symbol or the instance that a reference starts from, if it is done. */
static const Task *reference_root(Task *task, const Expr *expr)
{
    const Task *root = task_of(task->interpreter, expr->symbol);
    const char *key = expr_instance_key(expr);
    if (!key)
        return root;

    Task *instance = g_hash_table_lookup(root->instances, key);
    if (!instance)
        refuse_instance(task, expr, root, key);
    return instance && task_need(task, instance) ? instance : NULL;
}

/* Takes `traced`, which may be NULL, and reads the parts of `path` from `first` on. */
static Traced *read_rest(const Task *task, Traced *traced, const Path *path, guint first,
                         GError **error)
{
    for (guint i = first; traced && i < path->length; i++) {
        g_autoptr(Traced) from = traced;
        traced = read_item(task, from, &path->parts[i], error);
    }
    return traced;
}

static Traced *read_reference(Task *task, const Expr *expr, GError **error)
{
    const Path *path = expr->path;
    if (!expr->symbol)
        return read_rest(task, traced_ref(task->each), path, 1, error);
    const Task *root = reference_root(task, expr);
    if (!root)
        return NULL;

    guint next = expr_instance_key(expr) ? 2 : 1;
    /* Most references read an output, and need no value made for the whole resource. */
    if (root->urn && next < path->length && names_output(&path->parts[next]))
        return read_rest(task, read_output(root, &path->parts[next], error), path, next + 1, error);
    return read_rest(task, task_value(root), path, next, error);
}

Traced *evaluate_reference(Task *task, const Expr *expr)
{
    g_autoptr(GError) error = NULL;
    Traced *traced = read_reference(task, expr, &error);
    if (error) {
        g_autofree char *text = expr_reference_text(expr);
        task_report(task, SEVERITY_ERROR, expr->node, "${%s}: %s", text, error->message);
    }
    return traced;
}

static Traced *select_item(const Task *task, const Traced *collection, const Value *index,
                           GError **error)
{
    if (value_kind(index) == VALUE_UNKNOWN)
        return traced_derive(value_ref(index), collection);
    /* Text is an index into a list, since config and a list's keys are often text. */
    g_autofree char *text = value_scalar_text(index);
    guint64 position = 0;
    gboolean is_index = text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &position, NULL);
    if (is_index && value_kind(collection->value) != VALUE_MAP)
        return read_item(task, collection, &(PathPart){.index = position}, error);
    if (text && value_kind(collection->value) != VALUE_LIST)
        return read_item(task, collection, &(PathPart){.key = intern(text)}, error);
    fail(error, "fn::select needs a whole number from 0 for a list, or a key for a map");
    return NULL;
}

Traced *evaluate_select(Task *task, const Expr *expr)
{
    g_autoptr(Traced) index = evaluate(task, expr->items->pdata[0]);
    g_autoptr(Traced) collection = evaluate(task, expr->items->pdata[1]);
    if (!index || !collection)
        return NULL;

    /* A secret key must not end up in the path of a source. */
    gboolean secret = value_is_secret(index->value);
    g_autoptr(Traced) whole =
        secret ? traced_derive(value_ref(collection->value), collection) : traced_ref(collection);
    g_autoptr(GError) error = NULL;
    g_autoptr(Traced) item = select_item(task, whole, index->value, &error);
    if (error)
        task_report(task, SEVERITY_ERROR, expr->node, "%s", error->message);
    if (!item)
        return NULL;
    Traced *selected =
        secret ? traced_derive(value_to_secret(item->value), item) : traced_copy(item);
    traced_absorb(selected, index);
    return selected;
}
