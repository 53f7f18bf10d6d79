/* Evaluates a resource, or an invoke, into a Goal that knows where each input comes from. */
#include "program/yaml/evaluate/interpreter.h"

#include "base/each.h"
#include "base/intern.h"
#include "program/yaml/resource_options.h"
#include "resource/special.h"
#include "resource/urn.h"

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

/* The paths as written stay, since they fit the inputs as written. */
static void add_spellings(GPtrArray **paths, const Member *member)
{
    guint written = *paths && member->respell ? (*paths)->len : 0;
    for (guint i = 0; i < written; i++)
        names_add(paths, member->respell(member, (*paths)->pdata[i]));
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
    add_spellings(&goal->options.additional_secret_outputs, member);
    add_spellings(&goal->options.hide_diffs, member);
    add_spellings(&goal->options.replace_on_changes, member);
    for (const char *const *token = member->former_tokens; token && *token; token++)
        goal_add_alias(goal, (Alias){.type = *token});
}

Goal *evaluate_resource(Task *task)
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

Goal *evaluate_invocation(Task *task, const Expr *invoke)
{
    g_autoptr(Goal) call = goal_for(invoke->member, task->name, invoke->node);
    gboolean complete = set_inputs(task, call, invoke->items->pdata[0]);
    complete &= set_options(task, call, invoke->items->pdata[1]);
    names_drop_repeats(call->dependencies);
    return complete ? g_steal_pointer(&call) : NULL;
}
