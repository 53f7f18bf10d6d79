/* Reading from symbols, resources, lists and maps. */
#include "program/yaml/evaluation.h"

#include "base/error.h"
#include "base/text.h"
#include "resource/special.h"
#include "resource/urn.h"

/* What `step` can read from a resource. */
static Value *readable_outputs(const Task *task, const Value *reference, const PathPart *step)
{
    const Task *resource =
        g_hash_table_lookup(task->evaluation->resources, reference_urn(reference));
    gboolean own = g_strcmp0(step->key, "id") == 0 || g_strcmp0(step->key, "urn") == 0;
    if (own || !resource)
        return value_ref(reference);
    /* As in Pulumi: while some outputs are unknown, one that is missing may yet come. */
    if (step->key && !value_get(resource->outputs, step->key) &&
        value_has_unknown(resource->outputs))
        return value_new_unknown();
    return value_ref(resource->outputs);
}

static gboolean check_output(const Task *task, const char *urn, const char *key, GError **error)
{
    const Task *resource = g_hash_table_lookup(task->evaluation->resources, urn);
    if (!key || g_str_equal(key, "id") || g_str_equal(key, "urn"))
        return TRUE;
    if (!resource)
        return fail(error, "%s is of another stack, so only its id and urn can be read",
                    urn_name(urn));
    const char *const *outputs = resource->symbol->resource.member->outputs;
    if (value_get(resource->outputs, key) || g_strv_contains(outputs, key))
        return TRUE;
    g_autofree char *suggestion = text_suggest(key, outputs);
    return fail(error, "%s has no output \"%s\"%s", urn_name(urn), key, suggestion);
}

static Traced *read_item(const Task *task, const Traced *from, const PathPart *step, GError **error)
{
    const char *urn = reference_urn(from->value);
    if (!urn)
        return traced_item(from, step, error);
    if (!check_output(task, urn, step->key, error))
        return NULL;

    g_autoptr(Value) outputs = readable_outputs(task, from->value, step);
    if (value_is_secret(from->value))
        value_assign(&outputs, value_to_secret(outputs));
    if (!g_hash_table_contains(task->evaluation->resources, urn))
        return traced_item(from, step, error);
    g_autoptr(Traced) resource =
        traced_new_verbatim(value_ref(outputs), &(Source){.urn = urn}, NULL);
    traced_add_sources(resource, from->sources, urn);
    return traced_item(resource, step, error);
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
        return read_item(task, collection, &(PathPart){.key = g_intern_string(text)}, error);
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
    g_autoptr(Traced) whole = value_is_secret(index->value)
                                  ? traced_derive(value_to_secret(collection->value), collection)
                                  : traced_ref(collection);
    g_autoptr(GError) error = NULL;
    g_autoptr(Traced) item = select_item(task, whole, index->value, &error);
    if (!item) {
        task_report(task, SEVERITY_ERROR, expr->node, "%s", error->message);
        return NULL;
    }
    Traced *selected = traced_copy(item);
    traced_absorb(selected, index);
    return selected;
}
