/* Building a plan, and freeing it. */
#include "plan/plan.h"

#include "base/intern.h"
#include "base/secrets.h"

static void change_free(gpointer data)
{
    Change *change = data;
    value_unref(change->stored);
    value_unref(change->live);
    value_unref(change->desired);
    g_free(change);
}

static void cause_free(gpointer data)
{
    g_free(((Cause *)data)->detail);
    g_free(data);
}

static void resource_free(gpointer data)
{
    PlanResource *resource = data;
    g_free(resource->id);
    value_unref(resource->inputs);
    value_unref(resource->outputs);
    g_clear_pointer(&resource->changes, g_ptr_array_unref);
    g_clear_pointer(&resource->causes, g_ptr_array_unref);
    g_free(resource->routes);
    g_ptr_array_unref(resource->dependencies);
    g_ptr_array_unref(resource->dependents);
    g_free(resource);
}

static void step_free(gpointer data)
{
    PlanStep *step = data;
    g_free(step->waits);
    g_free(step);
}

static void hazard_free(gpointer data)
{
    Hazard *hazard = data;
    g_ptr_array_unref(hazard->resources);
    g_ptr_array_unref(hazard->fixes);
    g_free(hazard->message);
    g_free(hazard);
}

static void plan_clear(gpointer data)
{
    Plan *plan = data;
    g_free(plan->program_fingerprint);
    g_free(plan->state_revision);
    g_array_unref(plan->decisions);
    g_ptr_array_unref(plan->places);
    g_ptr_array_unref(plan->resources);
    g_ptr_array_unref(plan->steps);
    g_ptr_array_unref(plan->junctions);
    g_ptr_array_unref(plan->hazards);
    g_ptr_array_unref(plan->diagnostics);
    g_clear_pointer(&plan->output_changes, g_ptr_array_unref);
    g_hash_table_unref(plan->by_urn);
    g_hash_table_unref(plan->by_name);
    g_hash_table_unref(plan->shared_urns);
}

Plan *plan_new(Command command, const char *project, const char *stack)
{
    Plan *plan = g_atomic_rc_box_new0(Plan);
    plan->command = command;
    plan->project = intern(project);
    plan->stack = intern(stack);
    plan->backend = "";
    plan->places = g_ptr_array_new();
    plan->decisions = decisions_new();
    plan->resources = g_ptr_array_new_with_free_func(resource_free);
    plan->steps = g_ptr_array_new_with_free_func(step_free);
    plan->junctions = g_ptr_array_new_with_free_func(step_free);
    plan->hazards = g_ptr_array_new_with_free_func(hazard_free);
    plan->diagnostics = diagnostics_new();
    plan->output_changes = g_ptr_array_new_with_free_func(change_free);
    plan->by_urn = g_hash_table_new(NULL, NULL);
    plan->by_name = g_hash_table_new(NULL, NULL);
    plan->shared_urns = g_hash_table_new(NULL, NULL);
    return plan;
}

Plan *plan_ref(const Plan *plan)
{
    return g_atomic_rc_box_acquire((Plan *)plan);
}

void plan_unref(Plan *plan)
{
    g_atomic_rc_box_release_full(plan, plan_clear);
}

PlanResource *plan_add_resource(Plan *plan, const char *urn, const char *name, const char *type,
                                Action action)
{
    return plan_add_interned(plan, intern(urn), intern(name), intern(type), action);
}

PlanResource *plan_add_interned(Plan *plan, const char *urn, const char *name, const char *type,
                                Action action)
{
    PlanResource *resource = g_new(PlanResource, 1);
    *resource = (PlanResource){
        .index = plan->resources->len,
        .urn = urn,
        .name = name,
        .type = type,
        .action = action,
        .certain = TRUE,
        .dependencies = g_ptr_array_new(),
        .dependents = g_ptr_array_new(),
    };
    g_ptr_array_add(plan->resources, resource);

    if (!g_hash_table_insert(plan->by_urn, (gpointer)urn, resource))
        g_hash_table_add(plan->shared_urns, (gpointer)urn);
    else if (!g_hash_table_insert(plan->by_name, (gpointer)name, resource))
        g_hash_table_insert(plan->by_name, (gpointer)name, NULL);
    return resource;
}

static PlanStep *add_step_to(GPtrArray *list, const Plan *plan, Action op,
                             const PlanResource *resource)
{
    PlanStep *step = g_new(PlanStep, 1);
    *step =
        (PlanStep){.id = plan->steps->len + plan->junctions->len, .op = op, .resource = resource};
    g_ptr_array_add(list, step);
    return step;
}

PlanStep *plan_add_step(Plan *plan, Action op, const PlanResource *resource)
{
    return add_step_to(plan->steps, plan, op, resource);
}

PlanStep *plan_add_junction(Plan *plan, const PlanResource *resource)
{
    return add_step_to(plan->junctions, plan, ACTION_SAME, resource);
}

void step_add_wait(PlanStep *step, guint earlier, WaitReason reason)
{
    step->waits = g_renew(Wait, step->waits, step->wait_count + 1);
    step->waits[step->wait_count++] = (Wait){earlier, reason};
}

Hazard *plan_add_hazard(Plan *plan, HazardKind kind, gboolean blocking, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Hazard *hazard = g_new(Hazard, 1);
    *hazard = (Hazard){kind,
                       blocking,
                       g_ptr_array_new(),
                       secrets_mask(message),
                       g_ptr_array_new_with_free_func(g_free),
                       FALSE};
    g_ptr_array_add(plan->hazards, hazard);
    return hazard;
}

Change *changes_add(GPtrArray **array, const char *path, const Value *stored, const Value *desired)
{
    if (!*array)
        *array = g_ptr_array_new_with_free_func(change_free);
    Change *change = g_new(Change, 1);
    *change = (Change){
        .path = intern(path),
        .stored = value_ref(stored),
        .live = value_ref(stored),
        .desired = value_ref(desired),
    };
    g_ptr_array_add(*array, change);
    return change;
}

static int forcing_first(gconstpointer left, gconstpointer right)
{
    return (*(const Change *const *)right)->forces_replace -
           (*(const Change *const *)left)->forces_replace;
}

void changes_sort(GPtrArray *changes)
{
    g_ptr_array_sort(changes, forcing_first);
}

Cause *causes_add(GPtrArray **array, CauseKind kind, const char *path)
{
    if (!*array)
        *array = g_ptr_array_new_with_free_func(cause_free);
    Cause *cause = g_new(Cause, 1);
    *cause = (Cause){.kind = kind, .path = intern(path)};
    g_ptr_array_add(*array, cause);
    return cause;
}

const char *command_name(Command command)
{
    static const char *const names[] = {"up", "destroy", "refresh"};
    return names[command];
}
