/* What a task asks of the monitor: resources to register, and functions to invoke. */
#include "program/yaml/evaluation.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/value_json.h"
#include "program/yaml/resource_options.h"
#include "resource/special.h"
#include "resource/urn.h"

#include <string.h>

/* An origin for `traced`, and for each part within it. */
static void add_origins(Goal *goal, GString *path, Position position, const Traced *traced)
{
    Origin *origin = goal_add_origin(goal, path->str, position);
    for (guint i = 0; traced->sources && i < traced->sources->len; i++)
        origin_add_source(origin, &g_array_index(traced->sources, Source, i));

    gsize length = path->len;
    for (guint i = 0; traced->parts && i < traced->parts->len; i++) {
        const Part *part = &g_array_index(traced->parts, Part, i);
        path_append_part(path, &(PathPart){.key = part->key, .index = i});
        add_origins(goal, path, part->position, part->traced);
        g_string_truncate(path, length);
    }
}

static void add_dependencies(GPtrArray *urns, const Traced *traced)
{
    for (guint i = 0; traced->sources && i < traced->sources->len; i++)
        if (g_array_index(traced->sources, Source, i).urn)
            g_ptr_array_add(urns, (gpointer)g_array_index(traced->sources, Source, i).urn);
    for (guint i = 0; traced->parts && i < traced->parts->len; i++)
        add_dependencies(urns, g_array_index(traced->parts, Part, i).traced);
}

static Goal *goal_for(const Member *member, const char *name, const Node *node)
{
    Goal *goal = goal_new(member->token, name);
    goal->position = node_entry_position(node);
    goal->inputs = value_new_map();
    goal->dependencies = g_ptr_array_new();
    return goal;
}

static gboolean set_option(Task *task, Goal *goal, const Expr *expr)
{
    g_autoptr(Traced) traced = evaluate(task, expr);
    if (!traced)
        return FALSE;
    const ResourceOption *option = resource_option_find(expr->name);
    g_autoptr(GError) error = NULL;
    if (!resource_option_apply(option, goal, traced->value, &error)) {
        task_report(task, SEVERITY_ERROR, expr->node, "%s", error->message);
        return FALSE;
    }
    g_autoptr(GString) path = g_string_new("options");
    path_append_key(path, expr->name);
    add_origins(goal, path, node_entry_position(expr->node), traced);
    if (!option->no_edges)
        add_dependencies(goal->dependencies, traced);
    return TRUE;
}

static gboolean set_options(Task *task, Goal *goal, const Expr *options)
{
    gboolean complete = TRUE;
    FOR_EACH (const Expr, option, options->items)
        complete &= set_option(task, goal, option);

    const char *package = type_package(goal->type);
    if (!complete || !goal->provider || type_package(urn_type(goal->provider)) == package)
        return complete;
    task_report(task, SEVERITY_ERROR, expr_get(options, "provider")->node,
                "%s is not a provider of %s", urn_name(goal->provider), package);
    return FALSE;
}

static gboolean set_inputs(Task *task, Goal *goal, const Expr *expr)
{
    g_autoptr(Traced) inputs = evaluate(task, expr);
    if (!inputs)
        return FALSE;
    if (value_kind(inputs->value) != VALUE_MAP || reference_urn(inputs->value)) {
        task_report(task, SEVERITY_ERROR, expr->node,
                    "this must be a map whose keys are known before anything runs");
        return FALSE;
    }

    g_autoptr(GString) path = g_string_new(NULL);
    for (guint i = 0; i < value_count(inputs->value); i++) {
        PathPart step = {.key = value_key_at(inputs->value, i)};
        const Part *part = traced_part(inputs, &step);
        g_autoptr(Traced) input = traced_item(inputs, &step, NULL);
        if (!value_is_unset(input->value))
            value_map_take(goal->inputs, step.key, value_ref(input->value));
        path_append_part(g_string_truncate(path, 0), &step);
        add_origins(goal, path, part ? part->position : expr->node->position, input);
        add_dependencies(goal->dependencies, input);
    }
    return TRUE;
}

/* `name` and `get.id`. Only the id may be unknown. */
static Value *evaluate_identity(Task *task, Goal *goal, const Expr *expr, gboolean may_be_unknown)
{
    g_autoptr(Traced) traced = evaluate(task, expr);
    if (!traced)
        return NULL;
    add_dependencies(goal->dependencies, traced);
    if (may_be_unknown && value_kind(traced->value) == VALUE_UNKNOWN)
        return value_ref(traced->value);

    const char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (read_plain_text(traced->value, (gpointer)&text, &error) && *text)
        return value_new_string(text);
    task_report(task, SEVERITY_ERROR, expr->node, "%s %s", expr->node->key,
                error ? error->message : "cannot be empty");
    return NULL;
}

static gboolean set_name(Task *task, Goal *goal, const Expr *expr)
{
    g_autoptr(Value) name = evaluate_identity(task, goal, expr, FALSE);
    if (!name)
        return FALSE;
    const char *instance_suffix = task->name + strlen(task->symbol->name);
    g_autofree char *whole = g_strconcat(value_string(name), instance_suffix, NULL);
    goal->name = intern(whole);
    return TRUE;
}

/* What a generated SDK would add from the schema. */
static void apply_schema(Goal *goal, const Member *member)
{
    if (member->constants && !goal->read_id)
        value_assign(&goal->inputs, value_merge(goal->inputs, member->constants));
    for (const char *const *name = member->secret_inputs; name && *name; name++)
        if (value_get(goal->inputs, *name))
            value_map_take(goal->inputs, *name, value_to_secret(value_get(goal->inputs, *name)));
    for (const char *const *name = member->secret_outputs; name && *name; name++)
        names_add(&goal->options.additional_secret_outputs, *name);
    for (const char *const *path = member->replace_on_changes; path && *path; path++)
        names_add(&goal->options.replace_on_changes, *path);
    for (const char *const *token = member->former_tokens; token && *token; token++)
        goal_add_alias(goal, (Alias){.type = *token});
}

static Goal *build_goal(Task *task)
{
    const Resource *resource = &task->symbol->resource;
    g_autoptr(Goal) goal = goal_for(resource->member, task->name, task->symbol->node);
    gboolean complete = set_inputs(task, goal, resource->properties);
    complete &= set_options(task, goal, resource->options);
    if (resource->name)
        complete &= set_name(task, goal, resource->name);
    if (resource->read_id)
        goal->read_id = evaluate_identity(task, goal, resource->read_id, TRUE);
    if (!complete || (resource->read_id && !goal->read_id))
        return NULL;

    if (task->each)
        add_dependencies(goal->dependencies,
                         traced_part(task->each, &(PathPart){.key = "key"})->traced);
    names_drop_repeats(goal->dependencies);
    apply_schema(goal, resource->member);
    if (g_str_equal(goal->type, STACK_REFERENCE_TYPE) && !value_get(goal->inputs, "name")) {
        value_map_take(goal->inputs, "name", value_new_string(goal->name));
        goal_add_origin(goal, "name", goal->position);
    }
    return g_steal_pointer(&goal);
}

static void on_registered(const Answer *answer, gpointer data)
{
    Task *task = data;
    Traced *result = NULL;
    if (answer->ok) {
        const char *urn = intern(answer->urn);
        task->outputs = answer->outputs ? value_ref(answer->outputs) : value_new_map();
        task->pending = answer->pending || value_kind(answer->id) == VALUE_UNKNOWN;
        g_hash_table_insert(task->evaluation->resources, (gpointer)urn, task);
        result = traced_new_verbatim(reference_new(urn, answer->id), &(Source){.urn = urn}, NULL);
    }
    task_settle(task, result);
    evaluation_advance(task->evaluation);
}

gboolean request_resource(Task *task)
{
    Goal *goal = build_goal(task);
    Monitor *monitor = task->evaluation->monitor;
    if (goal)
        monitor->class->register_resource(monitor, goal, on_registered, task);
    return goal != NULL;
}

/* Lets a later plan tell that the same call has another result. Secrets get no digest. */
static void add_call_source(GArray *sources, Task *invoke, const Value *result)
{
    const Goal *call = invoke->call;
    if (value_has_unknown(result) || value_has_secret(result))
        return;
    g_autofree char *arguments = value_digest(call->inputs);
    g_autofree char *key = g_strdup_printf("%s(%s)", call->type, arguments);
    g_autofree char *digest = value_digest(result);
    invoke->digest = value_new_string(digest);
    Source source = {.config_key = intern(key),
                     .config_value = invoke->digest,
                     .config_position = call->position,
                     .function = call->type};
    g_array_append_val(sources, source);
}

/* The result depends on the sources of the arguments and of dependsOn, and is secret with them. */
static Traced *invoke_result(Task *invoke, const Value *outputs)
{
    const Goal *call = invoke->call;
    g_autoptr(Value) value = outputs ? value_ref(outputs) : value_new_map();
    Traced *result =
        traced_new(value_has_secret(call->inputs) ? value_to_secret(value) : value_ref(value));
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
    FOR_EACH (const Origin, origin, call->origins)
        if (origin->sources && !g_str_equal(origin->path, "options.provider") &&
            !g_str_equal(origin->path, "options.parent"))
            g_array_append_vals(sources, origin->sources->data, origin->sources->len);
    add_call_source(sources, invoke, result->value);
    traced_add_sources(result, sources, NULL);
    return result;
}

static void on_invoked(const Answer *answer, gpointer data)
{
    Task *invoke = data;
    task_settle(invoke, answer->ok ? invoke_result(invoke, answer->outputs) : NULL);
    evaluation_advance(invoke->evaluation);
}

static Task *request_invoke(Task *task, const Expr *expr)
{
    /* Arguments and options are read as a resource's are. */
    g_autoptr(Goal) call = goal_for(expr->member, task->name, expr->node);
    gboolean complete = set_inputs(task, call, expr->items->pdata[0]);
    if (!set_options(task, call, expr->items->pdata[1]) || !complete)
        return NULL;
    names_drop_repeats(call->dependencies);

    Task *invoke = task_new(task->evaluation, NULL, task->name);
    invoke->call = goal_ref(call);
    Invocation invocation = {call->type,    call->inputs,       call->parent,  call->provider,
                             call->version, call->dependencies, call->position};
    Monitor *monitor = task->evaluation->monitor;
    monitor->class->invoke(monitor, &invocation, on_invoked, invoke);
    return invoke;
}

Traced *evaluate_invoke(Task *task, const Expr *expr)
{
    if (!task->invokes)
        task->invokes = g_hash_table_new(NULL, NULL);
    Task *invoke = g_hash_table_lookup(task->invokes, expr);
    if (!invoke) {
        invoke = request_invoke(task, expr);
        g_hash_table_insert(task->invokes, (gpointer)expr, invoke);
    }
    return invoke && task_need(task, invoke) ? traced_ref(invoke->result) : NULL;
}
