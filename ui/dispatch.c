/* From a key or a click to the command that it means. */
#include "ui/app.h"

#include "ui/commands/commands.h"

static void type(App *app, Keystroke key)
{
    dialog_type(app->dialog, key);
    if (app_context(app) != IN_SEARCH)
        return;
    browser_search(app->browser, app->dialog->input->str);
    browser_find(app->browser, 0);
}

static void invoke(App *app, const Binding *binding)
{
    const char *why_not = binding->why_not ? binding->why_not(app) : NULL;
    gboolean was_planning = app_is_planning(app);
    if (why_not)
        app_say(app, ROLE_WARNING, "%s", why_not);
    else if (binding->run)
        binding->run(app);
    else
        binding->run_with(app, binding->argument);
    if (!was_planning && app_is_planning(app))
        app->asked_at = app->now;
}

static void press(App *app, Keystroke key)
{
    Context context = app_context(app);
    const Binding *binding = keymap_lookup(app->keymap, context, key);
    if (context & IN_TYPING && (!binding || keystroke_is_text(key)))
        type(app, key);
    else if (binding)
        invoke(app, binding);
}

static void paste(App *app, Keystroke key)
{
    if (!(app_context(app) & IN_TYPING))
        app_say(app, ROLE_MUTED, "Pasted text is ignored here.");
    else if (keystroke_is_text(key))
        type(app, key);
}

static Pane pane_under(const App *app, const Gesture *gesture)
{
    Pane pane = 0;
    while (pane < PANE_COUNT && !rect_contains(app->layout.panes[pane], gesture->x, gesture->y))
        pane++;
    return pane;
}

/* The mouse only looks around: it decides nothing, and runs nothing. */
static void point(App *app, const Gesture *gesture)
{
    Pane pane = app->dialog ? PANE_COUNT : pane_under(app, gesture);
    if (pane != PANE_COUNT)
        app_focus(app, pane);
    if (gesture->kind == GESTURE_WHEEL) {
        do_move(app, gesture->rows);
    } else if (pane == PANE_GRAPH || pane == PANE_STEPS) {
        Rect content = pane_content(app->layout.panes[pane]);
        const Cursor *cursor = pane == PANE_GRAPH ? &app->browser->graph : &app->browser->steps;
        if (rect_contains(content, content.x, gesture->y))
            do_move(app, cursor->top + gesture->y - content.y - cursor->row);
    }
}

Effect app_input(App *app, const Gesture *gesture)
{
    g_clear_pointer(&app->message, g_free);
    app->effect = (Effect){0};
    if (gesture->kind == GESTURE_KEY)
        press(app, gesture->key);
    else if (gesture->kind == GESTURE_PASTED)
        paste(app, gesture->key);
    else
        point(app, gesture);
    app_follow_selection(app);
    return app->effect;
}
