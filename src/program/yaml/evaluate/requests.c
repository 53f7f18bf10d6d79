/* What a task asks of the monitor: resources to register, and functions to invoke. */
#include "program/yaml/evaluate/interpreter.h"

#include "base/each.h"
#include "base/intern.h"
#include "base/value_json.h"

static void on_registered(const Answer *answer, gpointer data)
{
    Task *task = data;
    task_answer(task, answer);
    interpreter_advance(task->interpreter);
}

gboolean request_resource(Task *task)
{
    Goal *goal = evaluate_resource(task);
    Monitor *monitor = task->interpreter->monitor;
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
    interpreter_advance(invoke->interpreter);
}

static Task *request_invoke(Task *task, const Expr *expr)
{
    Goal *call = evaluate_invocation(task, expr);
    if (!call)
        return NULL;

    Task *invoke = task_new(task->interpreter, NULL, task->name);
    invoke->call = call;
    Invocation invocation = {call->type,    call->inputs,       call->parent,  call->provider,
                             call->version, call->dependencies, call->position};
    Monitor *monitor = task->interpreter->monitor;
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
