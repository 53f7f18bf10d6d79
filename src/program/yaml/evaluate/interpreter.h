/* Runs a Template once, against a Monitor.
 *
 * Each symbol, instance and invoke is a Task, which runs once nothing blocks it. One that finds
 * more to wait for, such as an invoke, gives up and runs again when that has settled. */
#pragma once

#include "program/program.h"
#include "program/setting.h"
#include "program/yaml/evaluate/traced.h"
#include "program/yaml/template.h"

typedef struct Interpreter Interpreter;
typedef struct Task Task;

typedef enum {
    TASK_OPEN,
    TASK_DONE,
    TASK_FAILED,
} TaskState;

struct Task {
    Interpreter *interpreter;
    const Symbol *symbol; /* NULL for an invoke. */
    const char *name;
    TaskState state;
    guint blockers;
    gboolean doomed;    /* It has an error, or something that it needs has failed. */
    GPtrArray *waiters; /* Task. */
    Traced *result;     /* See task_value(). */

    GHashTable *invokes; /* Expr to Task. */
    Goal *call;          /* Of an invoke: its arguments and options, */
    Value *digest;       /* and what tells its result from another. */

    /* A resource with forEach. */
    GHashTable *instances;        /* Interned key to Task; NULL until the keys are known. */
    GPtrArray *expansion_waiters; /* Those that need only some instances. */

    /* One of its instances: {key, value}. */
    Traced *each;

    /* A resource that has been answered. */
    const char *urn;
    Value *id, *outputs;
    gboolean pending;
};

struct Interpreter {
    const Template *template;
    Setting *setting;
    Monitor *monitor;
    GPtrArray *tasks; /* The symbols' tasks by index, and then the others. */
    GQueue ready;
    guint open; /* How many tasks are not settled. */
    gboolean failed;
    GHashTable *resources; /* URN to Task. */
    GHashTable *reported;  /* Nodes that have a diagnostic. */
};

Interpreter *interpreter_new(const Template *template, Setting *setting, Monitor *monitor);
/* Runs all that is ready, and tells the monitor when nothing is left. */
void interpreter_advance(Interpreter *interpreter);
void interpreter_free(Interpreter *interpreter);

/* task.c */

Task *task_new(Interpreter *interpreter, const Symbol *symbol, const char *name);
void task_free(gpointer data);
Task *task_of(const Interpreter *interpreter, const Symbol *symbol);
/* TRUE if `other` is done. Otherwise `task` waits for it, or is doomed with it. */
gboolean task_need(Task *task, Task *other);
/* Makes `task` wait until the instances of `other` are known. */
void task_need_expansion(Task *task, Task *other);
void task_expanded(Task *task);
/* Takes `result`; NULL is failure. */
void task_settle(Task *task, Traced *result);
/* The same for a resource. */
void task_answer(Task *task, const Answer *answer);
/* What a task that is done stands for. For a resource that is a reference, made afresh. */
Traced *task_value(const Task *task);
/* An error dooms the task. A place is reported once, however many instances come by it. */
void task_report(Task *task, Severity severity, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* expression.c, access.c, goals.c, requests.c, for_each.c. NULL or FALSE means that the task is now
 * blocked or doomed. */

Traced *evaluate(Task *task, const Expr *expr);
Traced *evaluate_reference(Task *task, const Expr *expr);
Traced *evaluate_select(Task *task, const Expr *expr);
Traced *evaluate_invoke(Task *task, const Expr *expr);
/* What the task's resource asks for. */
Goal *evaluate_resource(Task *task);
/* The arguments and options of an invoke, which are read as a resource's are. */
Goal *evaluate_invocation(Task *task, const Expr *invoke);
/* Registers the resource. Its answer settles the task. */
gboolean request_resource(Task *task);
/* Makes the instances of a resource, and once they are all answered, gives the map of them. */
Traced *evaluate_instances(Task *task);
