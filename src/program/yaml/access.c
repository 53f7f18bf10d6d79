/* Reading from symbols, resources, lists and maps. */
#include "program/yaml/evaluation.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/text.h"
#include "resource/special.h"
#include "resource/urn.h"

/* The reference itself holds these. */
static gboolean is_identity(const char *key)
{
    return g_strcmp0(key, "id") == 0 || g_strcmp0(key, "urn") == 0;
}

/* The map that `key` is read from. */
static Value *outputs_for(const Task *resource, const Value *reference, const char *key,
                          GError **error)
{
    if (!key || is_identity(key))
        return value_ref(reference);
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

static Traced *read_item(const Task *task, const Traced *from, const PathPart *step, GError **error)
{
    const char *urn = reference_urn(from->value);
    const Task *resource = g_hash_table_lookup(task->evaluation->resources, urn);
    if (urn && !resource && !is_identity(step->key)) {
        fail(error, "%s is of another stack, so only its id and urn can be read", urn_name(urn));
        return NULL;
    }
    if (!resource)
        return traced_item(from, step, error);

    g_autoptr(Value) outputs = outputs_for(resource, from->value, step->key, error);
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

/* The value of the symbol or the instance that a reference starts from. */
static const Traced *reference_root(Task *task, const Expr *expr)
{
    if (!expr->symbol)
        return task->each;
    Task *root = task_of(task->evaluation, expr->symbol);
    const char *key = expr_instance_key(expr);
    if (!key)
        return root->result;

    Task *instance = g_hash_table_lookup(root->instances, key);
    if (!instance)
        refuse_instance(task, expr, root, key);
    return instance && task_need(task, instance) ? instance->result : NULL;
}

Traced *evaluate_reference(Task *task, const Expr *expr)
{
    const Traced *root = reference_root(task, expr);
    Traced *traced = root ? traced_ref(root) : NULL;
    for (guint i = expr_instance_key(expr) ? 2 : 1; traced && i < expr->path->length; i++) {
        g_autoptr(Traced) from = traced;
        g_autoptr(GError) error = NULL;
        traced = read_item(task, from, &expr->path->parts[i], &error);
        g_autofree char *text = error ? expr_reference_text(expr) : NULL;
        if (error)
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
