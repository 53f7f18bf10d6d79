#include "ui/tui.h"

#include "base/error.h"
#include "cli/console/interrupts.h"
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
    GPollFD driver, tty, signals;
    gint64 deadline;
} Waker;

typedef struct {
    App *app;
    Display *display;
    Interrupts *interrupts;
    GMainContext *context;
    Waker *waker;   /* The context owns it. */
    gboolean lost;  /* Nobody is watching any more. */
    gboolean dirty; /* The screen is behind the app. */
    gint64 next_frame;
} Tui;

static void lose_terminal(Tui *tui)
{
    if (tui->lost)
        return;
    tui->lost = TRUE;
    g_source_remove_poll(&tui->waker->source, &tui->waker->tty);
    app_leave(tui->app);
}

/* `ignored` is the number of a signal, or 0. */
static void read_signals(Tui *tui, int ignored)
{
    for (int number; (number = interrupts_next(tui->interrupts));) {
        if (number == ignored)
            continue;
        if (number == SIGHUP)
            lose_terminal(tui);
        else if (number == SIGINT)
            app_interrupt(tui->app);
        else
            app_leave(tui->app);
        tui->dirty = TRUE;
    }
}

static gboolean on_resize(gpointer data)
{
    ((Tui *)data)->dirty = TRUE;
    return G_SOURCE_CONTINUE;
}

static void watch_size(Tui *tui)
{
    g_autoptr(GSource) source = g_unix_signal_source_new(SIGWINCH);
    g_source_set_callback(source, on_resize, tui, NULL);
    g_source_attach(source, tui->context);
}

static void edit(Tui *tui, Position position)
{
    g_autoptr(GError) error = NULL;
    display_leave(tui->display);
    editor_open(tui->app->options->project_directory, position, &error);
    read_signals(tui, SIGINT); /* That was meant for the editor. */
    display_enter(tui->display);
    app_edited(tui->app, error);
}

static void perform(Tui *tui, const Effect *effect)
{
    switch (effect->kind) {
    case EFFECT_NONE:
        break;
    case EFFECT_SUSPEND:
        display_leave(tui->display);
        kill(0, SIGTSTP);
        display_enter(tui->display);
        break;
    case EFFECT_REDRAW:
        display_enter(tui->display);
        break;
    case EFFECT_EDIT:
        edit(tui, effect->position);
        break;
    case EFFECT_COPY:
        display_copy(tui->display, effect->text);
        break;
    case EFFECT_MOUSE:
        display_use_mouse(tui->display, tui->app->mouse);
        break;
    }
}

static gboolean takes_keys(const Tui *tui)
{
    return !tui->lost && !app_is_over(tui->app) && !app_holds_keys(tui->app);
}

static void read_keys(Tui *tui)
{
    Gesture gesture;
    while (takes_keys(tui) && display_read(tui->display, &gesture)) {
        Effect effect = app_input(tui->app, &gesture);
        perform(tui, &effect);
        g_free(effect.text);
        tui->dirty = TRUE;
        tui->next_frame = 0;
    }
}

/* FALSE if it stopped early, so that a flood of output cannot lock the keys out. */
static gboolean read_events(Tui *tui)
{
    Driver *driver = tui->app->options->driver;
    gint64 deadline = g_get_monotonic_time() + FRAME_TIME / 4;
    while (g_get_monotonic_time() < deadline) {
        Event *event = driver->class->receive(driver);
        if (!event)
            return TRUE;
        if (event->kind == EVENT_PLAN && !event->plan->partial)
            tui->next_frame = 0;
        app_take_event(tui->app, event);
        tui->dirty = TRUE;
    }
    return FALSE;
}

static void show(Display *display, App *app)
{
    g_autoptr(Canvas) canvas = display_canvas(display);
    screen_prepare(app, canvas->width, canvas->height);
    screen_draw(app, canvas);
    display_show(display, canvas);
}

static void draw(Tui *tui)
{
    show(tui->display, tui->app);
    app_after_frame(tui->app);
    tui->dirty = FALSE;
    tui->next_frame = g_get_monotonic_time() + FRAME_TIME;
}

static gboolean prepare_waker(GSource *source, int *out_timeout)
{
    gint64 deadline = ((Waker *)source)->deadline;
    gint64 left = MAX(deadline - g_source_get_time(source), 0);
    *out_timeout = deadline == G_MAXINT64 ? -1 : (int)((left + 999) / 1000);
    return FALSE;
}

static Waker *waker_new(const Tui *tui)
{
    static const GSourceFuncs FUNCTIONS = {.prepare = prepare_waker};
    Waker *waker = (Waker *)g_source_new((GSourceFuncs *)&FUNCTIONS, sizeof *waker);
    waker->driver = (GPollFD){tui->app->options->driver->fd, G_IO_IN, 0};
    waker->tty = (GPollFD){display_fd(tui->display), G_IO_IN, 0};
    waker->signals = (GPollFD){interrupts_fd(tui->interrupts), G_IO_IN, 0};
    g_source_add_poll(&waker->source, &waker->driver);
    g_source_add_poll(&waker->source, &waker->tty);
    g_source_add_poll(&waker->source, &waker->signals);
    g_source_attach(&waker->source, tui->context);
    g_source_unref(&waker->source);
    return waker;
}

/* Sleeps until a key, an event, a signal or `deadline`. */
static void wait_until(Tui *tui, gint64 deadline)
{
    Waker *waker = tui->waker;
    waker->deadline = deadline;
    waker->tty.events = takes_keys(tui) ? G_IO_IN : 0;
    g_main_context_iteration(tui->context, TRUE);
    if (waker->tty.revents & (G_IO_HUP | G_IO_ERR | G_IO_NVAL))
        lose_terminal(tui);
    read_signals(tui, 0);
}

static void turn(Tui *tui)
{
    tui->dirty |= app_tick(tui->app, g_get_monotonic_time());
    gboolean drained = read_events(tui);
    read_keys(tui);
    if (app_is_over(tui->app))
        return;
    tui->dirty &= !tui->lost;
    if (tui->dirty && g_get_monotonic_time() >= tui->next_frame)
        draw(tui);
    gint64 deadline = drained ? app_next_tick(tui->app) : 0;
    if (tui->dirty)
        deadline = MIN(deadline, tui->next_frame);
    wait_until(tui, deadline);
}

static gboolean load_settings(const ReviewOptions *options, Theme *theme, Keymap *keymap,
                              GError **error)
{
    g_autoptr(Diagnostics) mistakes = diagnostics_new();
    g_autofree char *directory = g_build_filename(g_get_user_config_dir(), "belay", NULL);
    g_autofree char *keys = g_build_filename(directory, "keys.yaml", NULL);
    const char *name = options->theme ? options->theme : g_getenv("BELAY_THEME");
    if (colour_is_refused())
        name = "monochrome";

    theme_load(theme, name && *name ? name : "default", directory, mistakes);
    if (g_file_test(keys, G_FILE_TEST_EXISTS))
        keymap_load(keymap, keys, mistakes);
    return !diagnostics_have_error(mistakes) || fail_with_diagnostics(error, mistakes);
}

static guint ignore_request(G_GNUC_UNUSED Driver *driver, G_GNUC_UNUSED const Request *request)
{
    return 1;
}

/* The frame is that of an app whose first plan has not come, so the review's own follows it
 * smoothly. */
static Display *open_early(const ReviewOptions *options)
{
    Theme theme;
    g_autoptr(Keymap) keymap = keymap_new();
    Display *display = load_settings(options, &theme, keymap, NULL) ? display_open(NULL) : NULL;
    if (!display)
        return NULL;

    static const DriverClass SILENT = {.send = ignore_request};
    ReviewOptions waiting = *options;
    waiting.driver = &(Driver){.class = &SILENT};
    g_autoptr(App) app = app_new(&waiting, keymap, g_get_monotonic_time());
    display_set_theme(display, &theme);
    show(display, app);
    return display;
}

static gboolean review(Display *opened, const ReviewOptions *options, ReviewResult *out_result,
                       GError **error)
{
    /* These replace the handlers of ncurses, which would exit mid-step. Declared first, so that the
     * signals are still taken while the terminal is put back. */
    g_autoptr(Interrupts) interrupts = interrupts_new(error);
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(Display) display = opened;
    Theme theme;
    g_autoptr(Keymap) keymap = keymap_new();
    if (!interrupts || !load_settings(options, &theme, keymap, error))
        return FALSE;

    Tui tui = {.interrupts = interrupts, .context = context, .dirty = TRUE};
    watch_size(&tui);
    display = display ? display : display_open(error);
    if (!display)
        return FALSE;
    display_set_theme(display, &theme);
    display_take_keys(display);
    display_use_mouse(display, options->mouse);

    g_autoptr(App) app = app_new(options, keymap, g_get_monotonic_time());
    tui.display = display;
    tui.app = app;
    tui.waker = waker_new(&tui);
    while (!app_is_over(app))
        turn(&tui);
    return app_result(app, out_result, error);
}

const TuiClass tui_class = {open_early, display_close, review};
