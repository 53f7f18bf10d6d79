/* One run of a Template against a Monitor.
 *
 * Each symbol, instance and invoke is a Task, which runs once nothing blocks it. A run that finds
 * more to wait for, such as an invoke, gives up and is repeated when that has settled. */
#pragma once

#include "program/program.h"
#include "program/yaml/template.h"
#include "program/yaml/traced.h"

typedef struct Evaluation Evaluation;
typedef struct Task Task;

typedef enum {
    TASK_OPEN,
    TASK_DONE,
    TASK_FAILED,
} TaskState;

struct Task {
    Evaluation *evaluation;
    const Symbol *symbol; /* NULL for an invoke. */
    const char *name;
    TaskState state;
    guint blockers;
    gboolean doomed;    /* It has an error, or something that it needs has failed. */
    GPtrArray *waiters; /* Task. */
    Traced *result;

    GHashTable *invokes; /* Expr to Task. */
    Goal *call;          /* Of an invoke: its arguments and options, */
    Value *digest;       /* and what tells its result from another. */

    /* A resource with forEach. */
    GHashTable *instances;        /* Interned key to Task; NULL until the keys are known. */
    GPtrArray *expansion_waiters; /* Those that need only some instances. */

    /* One of its instances: {key, value}. */
    Traced *each;

    /* A resource that has been answered. */
    Value *outputs;
    gboolean pending;
};

struct Evaluation {
    const Template *template;
    Setting *setting;
    Monitor *monitor;
    GPtrArray *tasks; /* The symbols' tasks by index, and then the others. */
    GQueue ready;
    guint open;
    gboolean failed;
    GHashTable *resources; /* URN to Task. */
    GHashTable *reported;  /* Nodes that have a diagnostic. */
};

Evaluation *yaml_evaluation_new(const Template *template, Setting *setting, Monitor *monitor);
/* Runs all that is ready, and tells the monitor when nothing is left. */
void evaluation_advance(Evaluation *evaluation);
void yaml_evaluation_free(Evaluation *evaluation);

/* task.c */

Task *task_new(Evaluation *evaluation, const Symbol *symbol, const char *name);
void task_free(gpointer data);
Task *task_of(const Evaluation *evaluation, const Symbol *symbol);
/* TRUE if `other` is done. Otherwise `task` waits for it, or is doomed with it. */
gboolean task_need(Task *task, Task *other);
/* Makes `task` wait until the instances of `other` are known. */
void task_need_expansion(Task *task, Task *other);
void task_expanded(Task *task);
/* Takes `result`; NULL is failure. */
void task_settle(Task *task, Traced *result);
/* An error dooms the task. A place is reported once, however many instances come by it. */
void task_report(Task *task, Severity severity, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* evaluate.c, access.c, requests.c, for_each.c. NULL or FALSE means that the task is now blocked
 * or doomed. */

Traced *evaluate(Task *task, const Expr *expr);
Traced *evaluate_reference(Task *task, const Expr *expr);
Traced *evaluate_select(Task *task, const Expr *expr);
Traced *evaluate_invoke(Task *task, const Expr *expr);
/* Registers the resource. Its answer settles the task. */
gboolean request_resource(Task *task);
/* Makes the instances of a resource, and once they are all answered, gives the map of them. */
Traced *evaluate_instances(Task *task);
