#include "ui/model/rollout.h"

#include "base/each.h"

Rollout *rollout_start(Driver *driver, const Plan *plan, const Breakpoints *breakpoints,
                       gboolean stepwise, gint64 now)
{
    Rollout *rollout = g_new0(Rollout, 1);
    rollout->driver = driver;
    rollout->progress = progress_new(plan, now);
    rollout->state = stepwise ? ROLLOUT_PAUSED : ROLLOUT_GOING;
    rollout->stepwise = stepwise;
    rollout->diagnostics = diagnostics_new();

    FOR_EACH (const PlanStep, step, plan->steps)
        if (breakpoints_has(breakpoints, step))
            rollout_break(rollout, step, TRUE);
    rollout_break(rollout, NULL, breakpoints->deletes);
    driver->class->send(
        driver, &(Request){REQUEST_RUN, .plan = plan, .paused = stepwise, .attended = TRUE});
    return rollout;
}

void rollout_free(Rollout *rollout)
{
    progress_free(rollout->progress);
    g_free(rollout->pause_reason);
    g_ptr_array_unref(rollout->diagnostics);
    g_clear_pointer(&rollout->finished, event_free);
    g_free(rollout);
}

gboolean rollout_is_active(const Rollout *rollout)
{
    return rollout && rollout->state != ROLLOUT_OVER;
}

StepStatus rollout_status(const Rollout *rollout, const PlanStep *step)
{
    return rollout && step ? rollout->progress->steps[step->id].status : STEP_WAITING;
}

const PlanStep *rollout_current_step(const Rollout *rollout, const PlanResource *resource)
{
    StepPair steps = resource_steps(resource);
    gboolean is_halfway = steps.second && rollout_status(rollout, steps.first) == STEP_DONE;
    return is_halfway ? steps.second : steps.first;
}

const PlanStep *rollout_front(const Rollout *rollout)
{
    static const StepStatus URGENT[] = {STEP_FAILED, STEP_STARTED, STEP_READY};
    const Progress *progress = rollout->progress;
    for (gsize i = 0; i < G_N_ELEMENTS(URGENT); i++) {
        if (!progress->counts[URGENT[i]])
            continue;
        FOR_EACH (const PlanStep, step, progress->plan->steps)
            if (progress->steps[step->id].status == URGENT[i])
                return step;
    }
    return NULL;
}

void rollout_send(Rollout *rollout, RequestKind kind, const PlanStep *step)
{
    Request request = {kind, .step = step ? step->id : ANY_STEP};
    rollout->driver->class->send(rollout->driver, &request);
    if (kind == REQUEST_STOP)
        rollout->state = MAX(rollout->state, ROLLOUT_STOPPING);
    if (kind == REQUEST_CANCEL)
        rollout->state = ROLLOUT_CANCELLING;
}

void rollout_break(Rollout *rollout, const PlanStep *step, gboolean on)
{
    Request request = {step ? REQUEST_BREAK : REQUEST_BREAK_DELETES,
                       .step = step ? step->id : ANY_STEP, .on = on};
    rollout->driver->class->send(rollout->driver, &request);
}

/* A step that starts, or a failure that is dealt with, outdates the reason for a pause. */
static gboolean moves_on(const Rollout *rollout, const Event *event)
{
    const PlanStep *step = each_at(rollout->progress->plan->steps, event->step);
    return event->status == STEP_STARTED || (step && rollout_status(rollout, step) == STEP_FAILED);
}

void rollout_take_event(Rollout *rollout, Event *event)
{
    g_autoptr(Event) owned = event;
    if (event->kind == EVENT_STEP && moves_on(rollout, event))
        g_clear_pointer(&rollout->pause_reason, g_free);
    progress_apply(rollout->progress, event);
    if (event->kind == EVENT_DIAGNOSTIC) {
        diagnostics_add(rollout->diagnostics, event->severity, NO_POSITION, "%s", event->text);
    } else if (event->kind == EVENT_FINISHED) {
        rollout->state = ROLLOUT_OVER;
        rollout->finished = g_steal_pointer(&owned);
    } else if ((event->kind == EVENT_PAUSED || event->kind == EVENT_RESUMED) &&
               rollout->state <= ROLLOUT_PAUSED) {
        rollout->state = event->kind == EVENT_PAUSED ? ROLLOUT_PAUSED : ROLLOUT_GOING;
        g_free(rollout->pause_reason);
        rollout->pause_reason = g_strdup(event->text);
    }
}
