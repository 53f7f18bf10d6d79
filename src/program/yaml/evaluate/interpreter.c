#include "program/yaml/evaluate/interpreter.h"

#include "base/each.h"

Interpreter *interpreter_new(const Template *template, Setting *setting, Monitor *monitor)
{
    Interpreter *interpreter = g_new0(Interpreter, 1);
    interpreter->template = template;
    interpreter->setting = setting;
    interpreter->monitor = monitor;
    interpreter->tasks = g_ptr_array_new_with_free_func(task_free);
    interpreter->resources = g_hash_table_new(NULL, NULL);
    interpreter->reported = g_hash_table_new(NULL, NULL);

    FOR_EACH (const Symbol, symbol, template->symbols)
        task_new(interpreter, symbol, symbol->name);
    FOR_EACH (Task, task, interpreter->tasks) {
        FOR_EACH (const Expr, use, task->symbol->uses) {
            if (expr_instance_key(use))
                task_need_expansion(task, task_of(interpreter, use->symbol));
            else
                task_need(task, task_of(interpreter, use->symbol));
        }
        if (task->blockers == 0)
            g_queue_push_tail(&interpreter->ready, task);
    }
    return interpreter;
}

void interpreter_free(Interpreter *interpreter)
{
    g_queue_clear(&interpreter->ready);
    g_ptr_array_unref(interpreter->tasks);
    g_hash_table_unref(interpreter->resources);
    g_hash_table_unref(interpreter->reported);
    g_free(interpreter);
}

static Traced *evaluate_config(Task *task)
{
    const Symbol *symbol = task->symbol;
    g_autoptr(Traced) written = evaluate(task, symbol->expr);
    g_autoptr(GError) error = NULL;
    Value *value = written ? config_type_convert(symbol->type, written->value, &error) : NULL;
    if (error)
        task_report(task, SEVERITY_ERROR, symbol->expr->node, "this config %s", error->message);
    if (!value)
        return NULL;

    Source source = {.config_key = symbol->name,
                     .config_value = value,
                     .config_position = node_entry_position(symbol->expr->node)};
    Traced *traced = traced_new_verbatim(value, &source, symbol->expr->node);
    traced_absorb(traced, written);
    return traced;
}

static void run(Task *task)
{
    const Symbol *symbol = task->symbol;
    if (task->doomed) {
        task_settle(task, NULL);
        return;
    }
    Traced *result = NULL;
    if (symbol->kind == SYMBOL_CONFIG)
        result = evaluate_config(task);
    else if (symbol->kind != SYMBOL_RESOURCE)
        result = evaluate(task, symbol->expr);
    else if (symbol->resource.repeats && !task->each)
        result = evaluate_instances(task);
    else if (request_resource(task))
        return;

    if (task->blockers == 0)
        task_settle(task, result);
}

/* NULL if any output is missing: the stack then keeps those that it has. */
static Value *stack_outputs(const Interpreter *interpreter)
{
    g_autoptr(Value) outputs = value_new_map();
    FOR_EACH (const Symbol, symbol, interpreter->template->symbols) {
        const Traced *result = task_of(interpreter, symbol)->result;
        if (symbol->kind == SYMBOL_OUTPUT && !result)
            return NULL;
        if (symbol->kind == SYMBOL_OUTPUT)
            value_map_take(outputs, symbol->name, value_ref(result->value));
    }
    return g_steal_pointer(&outputs);
}

void interpreter_advance(Interpreter *interpreter)
{
    while (!g_queue_is_empty(&interpreter->ready))
        run(g_queue_pop_head(&interpreter->ready));
    if (interpreter->open > 0)
        return;

    Monitor *monitor = interpreter->monitor;
    g_autoptr(Value) outputs = stack_outputs(interpreter);
    if (outputs)
        monitor->class->register_outputs(monitor, NULL, outputs);
    monitor->class->finish(monitor, !interpreter->failed);
}
