/* Steering a run. */
#include "ui/commands/commands.h"

const char *why_not_stop(const App *app)
{
    return app->rollout->state >= ROLLOUT_STOPPING ? "The run is stopping." : NULL;
}

const char *why_not_resume(const App *app)
{
    return app->rollout->state == ROLLOUT_GOING ? "The run is not paused." : why_not_stop(app);
}

const char *why_not_pause(const App *app)
{
    return app->rollout->state == ROLLOUT_PAUSED ? "The run is paused already." : why_not_stop(app);
}

const char *why_not_skip(const App *app)
{
    StepStatus status = rollout_status(app->rollout, app_step(app));
    if (!app_step(app) || (status > STEP_READY && status != STEP_FAILED))
        return "Only a step that has failed, or has not started, can be skipped.";
    return why_not_stop(app);
}

const char *why_not_retry(const App *app)
{
    if (rollout_status(app->rollout, app_step(app)) != STEP_FAILED)
        return "Select a step that has failed.";
    return why_not_stop(app);
}

const char *why_not_break(const App *app)
{
    if (app->options->preview || app->options->driver->read_only)
        return "Nothing runs from here.";
    if (!app_step(app) || rollout_status(app->rollout, app_step(app)) > STEP_READY)
        return "Select a step that has not started.";
    return NULL;
}

void do_next_step(App *app)
{
    const PlanStep *step = app_step(app);
    gboolean chosen = !app->following && rollout_status(app->rollout, step) == STEP_READY;
    rollout_send(app->rollout, REQUEST_NEXT, chosen ? step : NULL);
    app->following = TRUE;
}

void do_request(App *app, int kind)
{
    rollout_send(app->rollout, (RequestKind)kind, NULL);
    app->following = TRUE;
}

void do_request_for_step(App *app, int kind)
{
    rollout_send(app->rollout, (RequestKind)kind, app_step(app));
    app->following = TRUE;
}

void do_toggle_breakpoint(App *app)
{
    const PlanStep *step = app_step(app);
    breakpoints_toggle(&app->breakpoints, step);
    gboolean on = breakpoints_has(&app->breakpoints, step);
    if (rollout_is_active(app->rollout))
        rollout_break(app->rollout, step, on);
    app_say(app, ROLE_MUTED, "%s before %s %s.", on ? "The run will pause" : "No breakpoint",
            action_name(step->op), step->resource->name);
}

void do_toggle_delete_breakpoints(App *app)
{
    gboolean on = app->breakpoints.deletes = !app->breakpoints.deletes;
    if (rollout_is_active(app->rollout))
        rollout_break(app->rollout, NULL, on);
    if (app->dialog)
        page_expire(&app->dialog->page);
    app_say(app, ROLE_MUTED, "The run will %s before every delete.",
            on ? "pause" : "no longer pause");
}
