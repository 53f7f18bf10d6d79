#include "ui/tui.h"

#include "base/each.h"
#include "base/error.h"
#include "ui/editor.h"
#include "ui/term/display.h"
#include "ui/view/screen.h"

#include <glib-unix.h>

/* Events that come faster than this share a frame. Keys never wait for it. */
#define FRAME_TIME (25 * G_TIME_SPAN_MILLISECOND)

/* It only ends the main context's sleep. Changing its fields, unlike GLib's setters, wakes nothing.
 */
typedef struct {
    GSource source;
    GPollFD driver, tty;
    gint64 deadline;
} Waker;

typedef struct {
    App *app;
    Display *display;
    GMainContext *context;
    Waker *waker;     /* The context owns it. */
    gboolean lost;    /* Nobody is watching any more. */
    gboolean editing; /* The editor has the terminal, and its signals. */
    gboolean dirty;   /* The screen is behind the app. */
    gint64 next_frame;
} Loop;

static void lose_terminal(Loop *loop)
{
    if (loop->lost)
        return;
    loop->lost = TRUE;
    g_source_remove_poll(&loop->waker->source, &loop->waker->tty);
    app_leave(loop->app);
}

static gboolean on_hangup(gpointer data)
{
    lose_terminal(data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_terminate(gpointer data)
{
    Loop *loop = data;
    app_leave(loop->app);
    loop->dirty = TRUE;
    return G_SOURCE_CONTINUE;
}

static gboolean on_interrupt(gpointer data)
{
    Loop *loop = data;
    if (!loop->editing)
        app_interrupt(loop->app);
    loop->dirty = TRUE;
    return G_SOURCE_CONTINUE;
}

static gboolean on_resize(gpointer data)
{
    ((Loop *)data)->dirty = TRUE;
    return G_SOURCE_CONTINUE;
}

static void watch_signal(Loop *loop, int signal_number, GSourceFunc handler)
{
    g_autoptr(GSource) source = g_unix_signal_source_new(signal_number);
    g_source_set_callback(source, handler, loop, NULL);
    g_source_attach(source, loop->context);
}

static void edit(Loop *loop, Position position)
{
    g_autoptr(GError) error = NULL;
    display_leave(loop->display);
    loop->editing = TRUE;
    editor_open(loop->app->options->project_directory, position, &error);
    g_main_context_iteration(loop->context, FALSE);
    loop->editing = FALSE;
    display_enter(loop->display);
    app_edited(loop->app, error);
}

static void perform(Loop *loop, const Effect *effect)
{
    switch (effect->kind) {
    case EFFECT_NONE:
        break;
    case EFFECT_SUSPEND:
        display_leave(loop->display);
        kill(0, SIGTSTP);
        display_enter(loop->display);
        break;
    case EFFECT_REDRAW:
        display_enter(loop->display);
        break;
    case EFFECT_EDIT:
        edit(loop, effect->position);
        break;
    case EFFECT_COPY:
        display_copy(loop->display, effect->text);
        break;
    case EFFECT_MOUSE:
        display_use_mouse(loop->display, loop->app->mouse);
        break;
    }
}

static gboolean takes_keys(const Loop *loop)
{
    return !loop->lost && !app_is_over(loop->app) && !app_holds_keys(loop->app);
}

static void read_keys(Loop *loop)
{
    Input input;
    while (takes_keys(loop) && display_read(loop->display, &input)) {
        Effect effect = app_input(loop->app, &input);
        perform(loop, &effect);
        g_free(effect.text);
        loop->dirty = TRUE;
        loop->next_frame = 0;
    }
}

/* FALSE if it stopped early, so that a flood of output cannot lock the keys out. */
static gboolean read_events(Loop *loop)
{
    Driver *driver = loop->app->options->driver;
    gint64 deadline = g_get_monotonic_time() + FRAME_TIME / 4;
    while (g_get_monotonic_time() < deadline) {
        Event *event = driver->class->receive(driver);
        if (!event)
            return TRUE;
        if (event->kind == EVENT_PLAN && !event->plan->partial)
            loop->next_frame = 0;
        app_take_event(loop->app, event);
        loop->dirty = TRUE;
    }
    return FALSE;
}

static void draw(Loop *loop)
{
    g_autoptr(Canvas) canvas = display_canvas(loop->display);
    screen_prepare(loop->app, canvas->width, canvas->height);
    screen_draw(loop->app, canvas);
    display_show(loop->display, canvas);
    app_after_frame(loop->app);
    loop->dirty = FALSE;
    loop->next_frame = g_get_monotonic_time() + FRAME_TIME;
}

static gboolean prepare_waker(GSource *source, int *out_timeout)
{
    gint64 deadline = ((Waker *)source)->deadline;
    gint64 left = MAX(deadline - g_source_get_time(source), 0);
    *out_timeout = deadline == G_MAXINT64 ? -1 : (int)((left + 999) / 1000);
    return FALSE;
}

static Waker *waker_new(GMainContext *context, int driver_fd, int tty_fd)
{
    static const GSourceFuncs FUNCTIONS = {.prepare = prepare_waker};
    Waker *waker = (Waker *)g_source_new((GSourceFuncs *)&FUNCTIONS, sizeof *waker);
    waker->driver = (GPollFD){driver_fd, G_IO_IN, 0};
    waker->tty = (GPollFD){tty_fd, G_IO_IN, 0};
    g_source_add_poll(&waker->source, &waker->driver);
    g_source_add_poll(&waker->source, &waker->tty);
    g_source_attach(&waker->source, context);
    g_source_unref(&waker->source);
    return waker;
}

/* Sleeps until a key, an event, a signal or `deadline`. */
static void wait_until(Loop *loop, gint64 deadline)
{
    Waker *waker = loop->waker;
    waker->deadline = deadline;
    waker->tty.events = takes_keys(loop) ? G_IO_IN : 0;
    g_main_context_iteration(loop->context, TRUE);
    if (waker->tty.revents & (G_IO_HUP | G_IO_ERR | G_IO_NVAL))
        lose_terminal(loop);
}

static void turn(Loop *loop)
{
    loop->dirty |= app_tick(loop->app, g_get_monotonic_time());
    gboolean drained = read_events(loop);
    read_keys(loop);
    if (app_is_over(loop->app))
        return;
    loop->dirty &= !loop->lost;
    if (loop->dirty && g_get_monotonic_time() >= loop->next_frame)
        draw(loop);
    gint64 deadline = drained ? app_next_tick(loop->app) : 0;
    if (loop->dirty)
        deadline = MIN(deadline, loop->next_frame);
    wait_until(loop, deadline);
}

static gboolean load_settings(const ReviewOptions *options, Theme *theme, Keymap *keymap,
                              GError **error)
{
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    g_autofree char *directory = g_build_filename(g_get_user_config_dir(), "belay", NULL);
    g_autofree char *keys = g_build_filename(directory, "keys.yaml", NULL);
    const char *no_colour = g_getenv("NO_COLOR");
    const char *name = options->theme ? options->theme : g_getenv("BELAY_THEME");
    if (no_colour && *no_colour)
        name = "monochrome";
    theme_load(theme, name && *name ? name : "default", directory, mistakes);
    if (g_file_test(keys, G_FILE_TEST_EXISTS))
        keymap_load(keymap, keys, mistakes);
    if (!diagnostics_have_error(mistakes))
        return TRUE;

    g_autoptr(GString) message = g_string_new(NULL);
    FOR_EACH (const Diagnostic, mistake, mistakes) {
        g_autofree char *line = diagnostic_format(mistake);
        g_string_append_printf(message, "%s%s", message->len ? "\n" : "", line);
    }
    return fail(error, "%s", message->str);
}

gboolean tui_review(const ReviewOptions *options, ReviewResult *out_result, GError **error)
{

    Theme theme;
    g_autoptr(Keymap) keymap = keymap_new();
    if (!load_settings(options, &theme, keymap, error))
        return FALSE;

    /* The signals are taken first, or ncurses would install handlers that exit mid-step. */
    g_autoptr(GMainContext) context = g_main_context_new();
    Loop loop = {.context = context, .dirty = TRUE};
    watch_signal(&loop, SIGHUP, on_hangup);
    watch_signal(&loop, SIGTERM, on_terminate);
    watch_signal(&loop, SIGINT, on_interrupt);
    watch_signal(&loop, SIGWINCH, on_resize);
    g_autoptr(Display) display = display_open(&theme, error);
    if (!display)
        return FALSE;
    display_use_mouse(display, options->mouse);

    g_autoptr(App) app = app_new(options, keymap, g_get_monotonic_time());
    loop.display = display;
    loop.app = app;
    loop.waker = waker_new(context, options->driver->fd, display_fd(display));
    while (!app_is_over(app))
        turn(&loop);
    return app_result(app, out_result, error);
}
