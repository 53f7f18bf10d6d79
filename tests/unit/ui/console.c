#include "tests/unit/ui/console.h"

#include "base/intern.h"
#include "ui/view/screen.h"

#define START_TIME (1000 * G_TIME_SPAN_SECOND)

static guint record(Driver *driver, const Request *request)
{
    Console *console = (Console *)driver;
    Request copy = *request;
    copy.decisions = request->decisions ? g_array_ref((Decisions *)request->decisions) : NULL;
    copy.plan = request->plan ? plan_ref(request->plan) : NULL;
    copy.name = intern(request->name);
    copy.text = intern(request->text);
    g_array_append_val(console->sent, copy);
    return console->sent->len;
}

static void request_clear(gpointer data)
{
    Request *request = data;
    if (request->decisions)
        g_array_unref((Decisions *)request->decisions);
    if (request->plan)
        plan_unref((Plan *)request->plan);
}

Console *console_new(void)
{
    static const DriverClass RECORDER = {.send = record};
    Console *console = g_new(Console, 1);
    *console = (Console){{&RECORDER, .fd = -1}, .keymap = keymap_new(), .width = 80, .height = 24};
    console->sent = g_array_new(FALSE, FALSE, sizeof(Request));
    g_array_set_clear_func(console->sent, request_clear);
    console->options =
        (ReviewOptions){&console->driver, COMMAND_UP, .project = "shop", .stack = "dev"};
    console->app = app_new(&console->options, console->keymap, START_TIME);
    return console;
}

Console *console_reviewing(void)
{
    Console *console = console_new();
    console_answer(console);
    return console;
}

void console_free(Console *console)
{
    app_free(console->app);
    g_ptr_array_unref(console->keymap);
    g_array_unref(console->sent);
    g_free(console->effect.text);
    g_free(console);
}

void console_input(Console *console, Gesture input)
{
    screen_prepare(console->app, console->width, console->height);
    g_free(console->effect.text);
    console->effect = app_input(console->app, &input);
}

void console_press(Console *console, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++) {
        assert_true(keystroke_parse(*name));
        console_input(console, (Gesture){GESTURE_KEY, .key = keystroke_parse(*name)});
    }
}

void console_type(Console *console, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        console_input(console, (Gesture){GESTURE_KEY, .key = g_utf8_get_char(at)});
}

void console_select(Console *console, const char *name)
{
    console_press(console, "/");
    console_type(console, name);
    console_press(console, "enter");
    for (guint i = 0; !g_str_equal(console->app->browser->resource->name, name); i++) {
        assert_true(i < console->app->browser->match_count);
        console_press(console, "n");
    }
    console_press(console, "esc");
}

void console_wait(Console *console, int milliseconds)
{
    app_tick(console->app, console->app->now + milliseconds * G_TIME_SPAN_MILLISECOND);
}

void console_emit(Console *console, Event event)
{
    Event *copy = event_new(event.kind);
    *copy = event;
    copy->request = event.request ? event.request : console->sent->len;
    copy->time = console->app->now;
    copy->plan = event.plan ? plan_ref(event.plan) : NULL;
    copy->text = g_strdup(event.text);
    copy->outputs = value_ref(event.outputs);
    app_take_event(console->app, copy);
}

void console_emit_step(Console *console, guint step, StepStatus status, const char *text)
{
    const PlanStep *planned = console->app->draft->plan->steps->pdata[step];
    console_emit(console, (Event){EVENT_STEP, .step = step, .status = status, .op = planned->op,
                                  .text = (char *)text});
}

void console_show(Console *console, Plan *plan)
{
    console->answered = console->sent->len;
    console_emit(console, (Event){EVENT_PLAN, console->app->draft->request, .plan = plan});
    plan_unref(plan);
}

void console_answer(Console *console)
{
    while (console->answered < console->sent->len) {
        Request request = g_array_index(console->sent, Request, console->answered++);
        if (request.kind > REQUEST_RESOLVE)
            continue;
        g_autoptr(Plan) plan = sample_plan(request.decisions);
        EventKind kind = request.kind == REQUEST_WHAT_IF ? EVENT_ALTERNATIVE : EVENT_PLAN;
        console_emit(console, (Event){kind, console->answered, .plan = plan});
    }
}

guint console_count(const Console *console, RequestKind kind)
{
    guint count = 0;
    for (guint i = 0; i < console->sent->len; i++)
        count += g_array_index(console->sent, Request, i).kind == kind;
    return count;
}

const Request *console_last(const Console *console, RequestKind kind)
{
    for (guint i = console->sent->len; i-- > 0;)
        if (g_array_index(console->sent, Request, i).kind == kind)
            return &g_array_index(console->sent, Request, i);
    fail_msg("no request of kind %d was sent", kind);
}

const char *console_flags(const Console *console)
{
    g_autofree char *flags = decisions_format(console_last(console, REQUEST_PLAN)->decisions);
    return intern(flags);
}

Canvas *console_draw(Console *console)
{
    Canvas *canvas = canvas_new(console->width, console->height, console->ascii);
    screen_prepare(console->app, canvas->width, canvas->height);
    screen_draw(console->app, canvas);
    return canvas;
}

char *canvas_text(const Canvas *canvas)
{
    GString *text = g_string_new(NULL);
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++)
            for (int i = 0; i < CELL_CHARACTERS && canvas_cell(canvas, x, y)->text[i]; i++)
                g_string_append_unichar(text, canvas_cell(canvas, x, y)->text[i]);
        while (text->len && text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

const char *console_screen(Console *console)
{
    g_autoptr(Canvas) canvas = console_draw(console);
    g_autofree char *text = canvas_text(canvas);
    return intern(text);
}

void assert_golden(const char *path, const char *text)
{
    if (g_getenv("UPDATE_GOLDEN"))
        assert_true(g_file_set_contents(path, text, -1, NULL));
    g_autofree char *expected = NULL;
    if (!g_file_get_contents(path, &expected, NULL, NULL) || !g_str_equal(expected, text))
        fail_msg("%s is not as follows; if this is right, run again with UPDATE_GOLDEN=1\n%s", path,
                 text);
}
