#include "program/yaml/evaluate/interpreter.h"

#include "base/each.h"
#include "base/intern.h"
#include "resource/special.h"

Task *task_new(Interpreter *interpreter, const Symbol *symbol, const char *name)
{
    Task *task = g_new0(Task, 1);
    task->interpreter = interpreter;
    task->symbol = symbol;
    task->name = name;
    g_ptr_array_add(interpreter->tasks, task);
    interpreter->open++;
    return task;
}

void task_free(gpointer data)
{
    Task *task = data;
    g_clear_pointer(&task->waiters, g_ptr_array_unref);
    g_clear_pointer(&task->expansion_waiters, g_ptr_array_unref);
    g_clear_pointer(&task->invokes, g_hash_table_unref);
    g_clear_pointer(&task->instances, g_hash_table_unref);
    traced_unref(task->result);
    traced_unref(task->each);
    value_unref(task->id);
    value_unref(task->outputs);
    value_unref(task->digest);
    g_clear_pointer(&task->call, goal_unref);
    g_free(task);
}

Task *task_of(const Interpreter *interpreter, const Symbol *symbol)
{
    return interpreter->tasks->pdata[symbol->index];
}

static void block(Task *task, GPtrArray **waiters)
{
    if (!*waiters)
        *waiters = g_ptr_array_new();
    g_ptr_array_add(*waiters, task);
    task->blockers++;
}

static void release(GPtrArray **waiters, gboolean failed)
{
    g_autoptr(GPtrArray) released = g_steal_pointer(waiters);
    FOR_EACH (Task, waiter, released) {
        waiter->doomed |= failed;
        if (--waiter->blockers == 0)
            g_queue_push_tail(&waiter->interpreter->ready, waiter);
    }
}

gboolean task_need(Task *task, Task *other)
{
    if (other->state == TASK_OPEN)
        block(task, &other->waiters);
    task->doomed |= other->state == TASK_FAILED;
    return other->state == TASK_DONE;
}

void task_need_expansion(Task *task, Task *other)
{
    block(task, &other->expansion_waiters);
}

void task_expanded(Task *task)
{
    release(&task->expansion_waiters, FALSE);
}

static void conclude(Task *task, gboolean ok)
{
    task->state = ok ? TASK_DONE : TASK_FAILED;
    task->interpreter->open--;
    task->interpreter->failed |= !ok;
    release(&task->expansion_waiters, !ok);
    release(&task->waiters, !ok);
}

void task_settle(Task *task, Traced *result)
{
    task->result = result;
    conclude(task, result != NULL);
}

void task_answer(Task *task, const Answer *answer)
{
    if (answer->ok) {
        task->urn = intern(answer->urn);
        task->id = value_ref(answer->id);
        task->outputs = answer->outputs ? value_ref(answer->outputs) : value_new_map();
        task->pending = answer->pending || value_kind(answer->id) == VALUE_UNKNOWN;
        g_hash_table_insert(task->interpreter->resources, (gpointer)task->urn, task);
    }
    conclude(task, answer->ok);
}

Traced *task_value(const Task *task)
{
    if (!task->urn)
        return traced_ref(task->result);
    return traced_new_verbatim(reference_new(task->urn, task->id), &(Source){.urn = task->urn},
                               NULL);
}

void task_report(Task *task, Severity severity, const Node *node, const char *format, ...)
{
    task->doomed |= severity == SEVERITY_ERROR;
    /* A node is aligned, so its address plus a severity is a key for the pair. */
    if (!g_hash_table_add(task->interpreter->reported, (char *)node + severity))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    diagnostics_add(task->interpreter->monitor->diagnostics, severity, node->position, "%s: %s",
                    task->name, message);
}
