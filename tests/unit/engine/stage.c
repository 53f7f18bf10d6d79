#include "tests/unit/engine/stage.h"

#include "base/each.h"
#include "program/load.h"
#include "tests/support/packages.h"

#include <poll.h>

Program *stage_load(const Stage *stage, const char *directory, Diagnostics *diagnostics)
{
    g_autoptr(Project) project = project_find(directory, diagnostics);
    return project ? program_load_project(project, "dev", stage->options.vault,
                                          stage->options.packages, diagnostics)
                   : NULL;
}

static Program *load(gpointer data, Diagnostics *diagnostics)
{
    const Stage *stage = data;
    return stage_load(stage, stage->directory, diagnostics);
}

Stage *stage_new(void)
{
    Stage *stage = g_new0(Stage, 1);
    stage->directory = scratch_new();
    scratch_write(stage->directory, "belay.types.yaml", CLOUD_TYPES);
    stage->cloud = cloud_new();

    Vault *vault = vault_new();
    stage->options = (SessionOptions){
        .project = "test",
        .stack = "dev",
        .project_directory = stage->directory,
        .store =
            store_open(&(StoreOptions){.project = "test", .stack = "dev", .vault = vault}, NULL),
        .vault = vault,
        .packages = test_packages(stage->directory),
        .load_program = load,
        .data = stage,
        .refresh = TRUE,
    };
    packages_add(stage->options.packages, &stage->cloud->package);
    return stage;
}

void stage_free(Stage *stage)
{
    g_clear_pointer(&stage->driver, driver_free);
    g_clear_pointer(&stage->plan, plan_unref);
    store_close(stage->options.store);
    packages_free(stage->options.packages);
    vault_free(stage->options.vault);
    scratch_free(stage->directory);
    g_free(stage->refusal);
    g_free(stage);
}

void stage_command(Stage *stage, Command command)
{
    g_clear_pointer(&stage->driver, driver_free);
    stage->options.command = command;
    stage->driver = session_new(&stage->options);
}

void stage_program(Stage *stage, const char *resources)
{
    g_autofree char *text = g_strconcat("name: test\nruntime: yaml\nresources:\n", resources, NULL);
    scratch_write(stage->directory, "Pulumi.yaml", text);
    stage_command(stage, COMMAND_UP);
}

void stage_send(Stage *stage, const Request *request)
{
    stage->driver->class->send(stage->driver, request);
}

Event *stage_receive(Stage *stage)
{
    Driver *driver = stage->driver;
    Event *event = NULL;
    while (!(event = driver->class->receive(driver)))
        poll(&(struct pollfd){driver->fd, POLLIN, 0}, 1, -1);
    return event;
}

/* The event that ends the request. */
static Event *ask(Stage *stage, const Request *request)
{
    stage_send(stage, request);
    while (TRUE) {
        g_autoptr(Event) event = stage_receive(stage);
        if (event->kind == EVENT_FINISHED || event->kind == EVENT_REFUSED ||
            (event->kind == EVENT_PLAN && request->kind != REQUEST_RUN))
            return g_steal_pointer(&event);
    }
}

const Plan *stage_decide(Stage *stage, const Decisions *decisions)
{
    g_autoptr(Event) event = ask(stage, &(Request){.kind = REQUEST_PLAN, .decisions = decisions});
    g_free(stage->refusal);
    stage->refusal = g_steal_pointer(&event->text);
    if (!event->plan)
        return NULL;
    g_clear_pointer(&stage->plan, plan_unref);
    return stage->plan = g_steal_pointer(&event->plan);
}

const Plan *stage_plan(Stage *stage, const char *flags)
{
    g_autoptr(Decisions) decisions = decisions_new();
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (guint i = 0; words[i]; i += 2) {
        g_autofree char *flag = g_strconcat(words[i], " ", words[i + 1], NULL);
        Decision decision;
        assert_true(decision_parse_flag(flag, &decision, NULL));
        g_array_append_val(decisions, decision);
    }
    return stage_decide(stage, decisions);
}

void stage_adopt(Stage *stage, const char *name, const char *id)
{
    g_autoptr(Event) event =
        ask(stage, &(Request){.kind = REQUEST_RESOLVE, .name = name, .text = id});
    if (!event->plan)
        fail_msg("%s", event->text);
    plan_unref(stage->plan);
    stage->plan = g_steal_pointer(&event->plan);
}

Outcome stage_run(Stage *stage)
{
    g_string_truncate(stage->cloud->calls, 0);
    g_autoptr(Event) event = ask(stage, &(Request){.kind = REQUEST_RUN,
                                                   .plan = stage->plan,
                                                   .allow_unforeseen = stage->allow_unforeseen});
    g_free(stage->refusal);
    stage->refusal = g_steal_pointer(&event->text);
    return event->outcome;
}

void stage_deploy(Stage *stage, const char *resources)
{
    stage_program(stage, resources);
    assert_non_null(stage_plan(stage, ""));
    FOR_EACH (const Diagnostic, diagnostic, stage->plan->diagnostics)
        fail_msg("%s", diagnostic->message);
    assert_int_equal(stage_run(stage), OUTCOME_DONE);
}

char *stage_steps(const Stage *stage)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const PlanStep, step, stage->plan->steps)
        g_string_append_printf(text, "%s %s, ", action_name(step->op), step->resource->name);
    return g_string_free(text, FALSE);
}
