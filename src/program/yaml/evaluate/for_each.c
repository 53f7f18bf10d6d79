/* The instances of a resource with forEach. */
#include "program/yaml/evaluate/interpreter.h"

#include "base/error.h"
#include "base/intern.h"
#include "program/yaml/resource_options.h"
#include "resource/special.h"

/* {key, value}, as ${each} sees it. `key` may be NULL. */
static Traced *each_new(const Traced *key, const Traced *value, Position position, GError **error)
{
    GArray *parts = parts_new();
    if (key)
        g_array_append_vals(parts, &(Part){intern("key"), position, traced_ref(key)}, 1);
    g_array_append_vals(parts, &(Part){intern("value"), position, traced_ref(value)}, 1);
    return traced_assemble(VALUE_MAP, parts, error);
}

/* A map's key depends on what decides the map's keys, and not on the other items. */
static Traced *natural_key(const Traced *collection, const char *key, const Traced *item)
{
    if (!key)
        return traced_ref(item);
    Traced *traced = traced_new(value_new_string(key));
    if (!collection->verbatim || g_array_index(collection->sources, Source, 0).urn)
        traced_add_sources(traced, collection->sources, NULL);
    return traced;
}

/* `key:` sees the item as ${each.value}, and a map's own key as ${each.key}. */
static Traced *computed_key(Task *group, const Traced *own_key, const Traced *item)
{
    const Expr *expr = group->symbol->resource.instance_key;
    group->each = each_new(own_key, item, expr->node->position, NULL);
    Traced *key = group->each ? evaluate(group, expr) : NULL;
    g_clear_pointer(&group->each, traced_unref);
    return key;
}

static gboolean read_key(const Traced *key, gboolean computed, const char **out_text,
                         GError **error)
{
    if (!computed && value_kind(key->value) == VALUE_MAP)
        return fail(error, "forEach over objects needs a key, such as `key: ${each.value.name}`");
    if (read_plain_text(key->value, (gpointer)out_text, error))
        return TRUE;
    g_prefix_error(error, "each key of forEach ");
    return FALSE;
}

/* Adds the ${each} of one item to `scopes`, under its key. */
static gboolean add_scope(Task *group, const Traced *collection, guint index, GArray *scopes,
                          GError **error)
{
    const Resource *resource = &group->symbol->resource;
    gboolean is_map = value_kind(collection->value) == VALUE_MAP;
    PathPart step = {.key = is_map ? value_key_at(collection->value, index) : NULL, .index = index};
    g_autoptr(Traced) item = traced_item(collection, &step, NULL);
    g_autoptr(Traced) own_key = natural_key(collection, step.key, item);
    g_autoptr(Traced) key = resource->instance_key
                                ? computed_key(group, is_map ? own_key : NULL, item)
                                : traced_ref(own_key);

    const Part *written = traced_part(collection, &step);
    Part scope = {.position = written ? written->position : resource->for_each->node->position};
    if (!key || !read_key(key, resource->instance_key != NULL, &scope.key, error))
        return FALSE;
    g_autoptr(Traced) text = traced_derive(value_new_string(scope.key), key);
    scope.traced = each_new(text, item, scope.position, error);
    g_array_append_val(scopes, scope);
    return scope.traced != NULL;
}

static gboolean check_collection(const Value *collection, GError **error)
{
    ValueKind kind = value_kind(collection);
    if (kind == VALUE_UNKNOWN)
        return fail(error, "the keys of forEach must be known before anything runs; write the "
                           "keys out, and let only their values come from outputs");
    if (value_is_secret(collection))
        return fail(error, "forEach cannot be secret, since its keys name resources");
    if (reference_urn(collection) || (kind != VALUE_MAP && kind != VALUE_LIST))
        return fail(error, "forEach must be a map or a list, not %s",
                    reference_urn(collection) ? "one resource" : value_kind_name(kind));
    return TRUE;
}

/* A map from each instance's key to its ${each}. */
static Traced *make_scopes(Task *group, const Traced *collection, GError **error)
{
    if (!check_collection(collection->value, error))
        return NULL;
    g_autoptr(GArray) scopes = parts_new();
    for (guint i = 0; i < value_count(collection->value); i++)
        if (!add_scope(group, collection, i, scopes, error))
            return NULL;
    return traced_assemble(VALUE_MAP, g_steal_pointer(&scopes), error);
}

static void expand(Task *group)
{
    const Expr *expr = group->symbol->resource.for_each;
    g_autoptr(Traced) collection = evaluate(group, expr);
    g_autoptr(GError) error = NULL;
    g_autoptr(Traced) scopes = collection ? make_scopes(group, collection, &error) : NULL;
    if (error)
        task_report(group, SEVERITY_ERROR, expr->node, "%s", error->message);
    if (!scopes)
        return;

    group->instances = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scopes->parts->len; i++) {
        const Part *scope = &g_array_index(scopes->parts, Part, i);
        g_autofree char *name = g_strdup_printf("%s[%s]", group->name, scope->key);
        Task *instance = task_new(group->interpreter, group->symbol, intern(name));
        instance->each = traced_ref(scope->traced);
        g_hash_table_insert(group->instances, (gpointer)scope->key, instance);
        g_queue_push_tail(&group->interpreter->ready, instance);
        task_need(group, instance);
    }
    task_expanded(group);
}

Traced *evaluate_instances(Task *task)
{
    if (!task->instances)
        expand(task);
    if (!task->instances || task->blockers > 0)
        return NULL;

    GArray *parts = parts_new();
    GHashTableIter iterator;
    gpointer key = NULL;
    gpointer instance = NULL;
    g_hash_table_iter_init(&iterator, task->instances);
    while (g_hash_table_iter_next(&iterator, &key, &instance)) {
        Part part = {key, task->symbol->node->key_position, task_value(instance)};
        g_array_append_val(parts, part);
    }
    g_autoptr(GError) error = NULL;
    Traced *map = traced_assemble(VALUE_MAP, parts, &error);
    if (!map)
        task_report(task, SEVERITY_ERROR, task->symbol->node, "%s", error->message);
    return map;
}
