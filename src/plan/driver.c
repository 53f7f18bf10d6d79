#include "plan/driver.h"

Event *event_new(EventKind kind)
{
    Event *event = g_new0(Event, 1);
    event->kind = kind;
    event->time = g_get_monotonic_time();
    return event;
}

void event_free(Event *event)
{
    g_clear_pointer(&event->plan, plan_unref);
    value_unref(event->outputs);
    g_free(event->text);
    g_free(event);
}

const char *step_status_name(StepStatus status)
{
    static const char *const names[] = {
        [STEP_WAITING] = "waiting", [STEP_READY] = "ready",   [STEP_STARTED] = "started",
        [STEP_DONE] = "done",       [STEP_FAILED] = "failed", [STEP_SKIPPED] = "skipped",
    };
    return names[status];
}

const char *outcome_name(Outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_DONE] = "done",       [OUTCOME_FAILED] = "failed",
        [OUTCOME_STOPPED] = "stopped", [OUTCOME_DEPARTED] = "departed",
        [OUTCOME_STALE] = "stale",     [OUTCOME_PASSPHRASE] = "passphrase",
    };
    return names[outcome];
}

void driver_free(Driver *driver)
{
    driver->class->free(driver);
}
