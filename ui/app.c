#include "ui/app.h"

#define KEY_HOLD (400 * G_TIME_SPAN_MILLISECOND)

App *app_new(const ReviewOptions *options, const Keymap *keymap, gint64 now)
{
    App *app = g_new(App, 1);
    *app = (App){options, keymap, now, .asked_at = now - KEY_HOLD, .mouse = options->mouse};
    g_autoptr(Plan) empty = plan_new(options->command, options->project, options->stack);
    empty->partial = TRUE;
    plan_seal(empty);
    app->browser = browser_new(empty);
    app->shown = g_ptr_array_new_with_free_func((GDestroyNotify)plan_unref);
    breakpoints_init(&app->breakpoints);
    app->draft = draft_new(options->driver, options->decisions);
    return app;
}

void app_free(App *app)
{
    draft_free(app->draft);
    g_clear_error(&app->failure);
    g_clear_pointer(&app->departures, g_ptr_array_unref);
    what_if_clear(&app->what_if);
    breakpoints_clear(&app->breakpoints);
    g_clear_pointer(&app->rollout, rollout_free);
    g_free(app->halt_reason);
    browser_free(app->browser);
    detail_expire(&app->detail);
    app_open(app, NULL);
    g_free(app->message);
    g_ptr_array_unref(app->shown);
    g_free(app);
}

gboolean app_is_planning(const App *app)
{
    return app->draft->asked != ASKED_NOTHING;
}

static gboolean is_animated(const App *app)
{
    if (!rollout_is_active(app->rollout))
        return app_is_planning(app);
    return app->rollout->state != ROLLOUT_PAUSED || app->rollout->progress->counts[STEP_STARTED];
}

void app_follow_run(App *app)
{
    if (!app->rollout || !app->following)
        return;
    /* A step that is running stays selected, so that its output can be read. */
    gboolean watching = rollout_status(app->rollout, app_step(app)) == STEP_STARTED &&
                        !app->rollout->progress->counts[STEP_FAILED];
    const PlanStep *front = watching ? NULL : rollout_front(app->rollout);
    if (front)
        browser_select_step(app->browser, front);
    app_follow_selection(app);
}

void app_follow_selection(App *app)
{
    const PlanResource *resource = app->browser->resource;
    gboolean wanted = resource && resource_can_switch(resource) && !app->rollout &&
                      !app_is_planning(app) && !app->options->driver->read_only &&
                      app->browser->plan == app->draft->plan;
    what_if_follow(&app->what_if, app->browser->plan, wanted ? resource : NULL, app->now);
    detail_follow(&app->detail, resource, app_step(app));
}

/* While the operator thinks of what to type. */
static gboolean is_preparing_search(const App *app)
{
    return app_context(app) == IN_SEARCH && !browser_search_is_prepared(app->browser);
}

gboolean app_tick(App *app, gint64 now)
{
    gboolean moved = is_animated(app) && now / ANIMATION_TICK != app->now / ANIMATION_TICK;
    app->now = now;
    what_if_tick(&app->what_if, app->options->driver, now);
    if (is_preparing_search(app))
        browser_prepare_search(app->browser);
    return moved;
}

gint64 app_next_tick(const App *app)
{
    if (is_preparing_search(app))
        return app->now;
    gint64 next = is_animated(app) ? (app->now / ANIMATION_TICK + 1) * ANIMATION_TICK : G_MAXINT64;
    return app->what_if.due ? MIN(next, app->what_if.due) : next;
}

void app_after_frame(App *app)
{
    const Plan *in_use[] = {app->browser->plan, app->what_if.alternative};
    g_ptr_array_set_size(app->shown, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(in_use); i++)
        if (in_use[i])
            g_ptr_array_add(app->shown, plan_ref(in_use[i]));
}

gboolean app_holds_keys(const App *app)
{
    return app_is_planning(app) && app->now < app->asked_at + KEY_HOLD;
}

void app_edited(App *app, const GError *error)
{
    if (error)
        app_say(app, ROLE_WARNING, "%s", error->message);
    if (!app_is_planning(app) && !app->options->driver->read_only)
        draft_replan(app->draft);
}

void app_interrupt(App *app)
{
    if (!rollout_is_active(app->rollout)) {
        app_leave(app);
        return;
    }
    gboolean again = app->rollout->state >= ROLLOUT_STOPPING;
    rollout_send(app->rollout, again ? REQUEST_CANCEL : REQUEST_STOP, NULL);
}

void app_leave(App *app)
{
    Driver *driver = app->options->driver;
    app->leaving = TRUE;
    app_open(app, NULL);
    if (rollout_is_active(app->rollout))
        rollout_send(app->rollout, REQUEST_STOP, NULL);
    else if (app_is_planning(app) || app->what_if.request)
        driver->class->send(driver, &(Request){.kind = REQUEST_CANCEL});
}

gboolean app_is_over(const App *app)
{
    return app->leaving && !rollout_is_active(app->rollout);
}

gboolean app_result(App *app, ReviewResult *out_result, GError **error)
{
    *out_result = (ReviewResult){0};
    if (app->failure) {
        g_propagate_error(error, g_steal_pointer(&app->failure));
        return FALSE;
    }
    if (app->draft->plan)
        out_result->plan = plan_ref(app->draft->plan);
    if (app->rollout) {
        out_result->finished = g_steal_pointer(&app->rollout->finished);
        out_result->progress = g_steal_pointer(&app->rollout->progress);
    }
    return TRUE;
}

Context app_context(const App *app)
{
    if (app->dialog)
        return app->dialog->context;
    return rollout_is_active(app->rollout) ? IN_RUN : IN_REVIEW;
}

const PlanStep *app_step(const App *app)
{
    const Browser *browser = app->browser;
    if (app->panes.list == PANE_STEPS || !browser->resource)
        return browser->step;
    return rollout_current_step(app->rollout, browser->resource);
}

void app_say(App *app, Role role, const char *format, ...)
{
    g_free(app->message);
    va_list arguments;
    va_start(arguments, format);
    app->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->message_role = role;
}

void app_open(App *app, Dialog *dialog)
{
    g_clear_pointer(&app->dialog, dialog_free);
    app->dialog = dialog;
}

Dialog *app_notice(App *app, Role tone, const char *title, const char *text)
{
    Dialog *dialog = dialog_new(IN_PAGE, "%s", title);
    dialog->tone = tone;
    dialog->lasting = TRUE;
    dialog_say(dialog, ROLE_TEXT, text);
    app_open(app, dialog);
    return dialog;
}

void app_focus(App *app, Pane pane)
{
    app->panes.focus = pane;
    if (pane != PANE_DETAIL)
        app->panes.list = pane;
}
