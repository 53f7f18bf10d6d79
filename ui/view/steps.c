#include "ui/view/parts.h"

#include "base/each.h"
#include "base/text.h"
#include "ui/pages/pages.h"

enum {
    NOTE_WIDTH = 4,
    TIME_WIDTH = 8,
    COUNT_WIDTH = 10,
    LEGIBLE_NAME = 10,
    LONGEST_NAME = 44
};

typedef struct {
    int wave, name, note, spans;
} Columns;

static gboolean is_down_at(const PlanResource *resource, const PlanStep *step)
{
    return resource && resource_goes_down(resource) && step->id >= resource->delete_step->id &&
           step->id <= resource->apply_step->id;
}

/* With too many outages to draw, only the selection's is, and a count after each wave. */
static void draw_spans(const App *app, Pen *pen, const Moment *moment)
{
    const Timeline *timeline = app->browser->timeline;
    const PlanResource *selected = app->browser->resource;
    if (timeline->overflows) {
        pen_write(pen, ROLE_DANGER,
                  moment_span_glyph(moment, is_down_at(selected, moment->step) ? selected : NULL));
        const PlanStep *next = each_at(app->browser->plan->steps, moment->step->id + 1);
        if (moment->down && next && next->wave != moment->step->wave)
            pen_printf(pen, ROLE_WARNING, " %u down", moment->down);
        return;
    }
    for (int i = 0; i < timeline->span_count; i++)
        pen_write(pen, moment->spans[i] == selected ? ROLE_DANGER : ROLE_WARNING,
                  moment_span_glyph(moment, moment->spans[i]));
}

static void draw_note(const App *app, Pen *pen, const Moment *moment)
{
    static const char *const SHIFTS[] = {
        [SHIFT_NONE] = "", [SHIFT_EARLIER] = "↑", [SHIFT_LATER] = "↓", [SHIFT_NEW] = "new"};
    if (!app->rollout) {
        pen_end_with(pen, ROLE_ACCENT, SHIFTS[moment->shift]);
        return;
    }
    const StepProgress *progress = &app->rollout->progress->steps[moment->step->id];
    g_autofree char *duration = text_duration(step_progress_seconds(progress, app->now));
    if (progress->status == STEP_SKIPPED && progress->op == ACTION_SAME)
        pen_end_with(pen, ROLE_MUTED, "no need");
    else if (progress->status == STEP_READY || progress->status == STEP_SKIPPED)
        pen_end_with(pen, progress->status == STEP_READY ? ROLE_ACCENT : ROLE_WARNING,
                     step_status_name(progress->status));
    else if (progress->started)
        pen_end_with(pen, progress->status == STEP_STARTED ? ROLE_RUNNING : ROLE_MUTED, duration);
}

static void draw_moment(const App *app, Pen *pen, const Moment *moment, gboolean opens_wave,
                        Columns columns)
{
    const PlanStep *step = moment->step;
    if (opens_wave)
        pen_printf(pen, ROLE_MUTED, "%*u", columns.wave, step->wave);
    else
        pen->x += columns.wave;
    if (breakpoints_stop_at(&app->breakpoints, step))
        pen_write(pen, ROLE_DANGER, "■");
    else
        pen->x++;
    if (app->rollout) {
        Role role = ROLE_TEXT;
        const char *glyph = status_glyph(rollout_status(app->rollout, step), app->now, &role);
        pen_printf(pen, role, "%s ", glyph);
    }
    pen_printf(pen, action_role(step->op), "%s %-6s ", action_glyph(step->op),
               action_name(step->op));
    draw_name(app, pen, ROLE_TEXT, step->resource, columns.name);
    pen->x++;
    draw_note(app, pen, moment);
    if (columns.spans)
        draw_spans(app, pen, moment);
}

static Columns choose_columns(const App *app, int width, guint waves)
{
    const Timeline *timeline = app->browser->timeline;
    Columns columns = {.wave = 1,
                       .note = app->rollout        ? TIME_WIDTH
                               : timeline->shifted ? NOTE_WIDTH
                                                   : 0};
    for (guint rest = waves; rest >= 10; rest /= 10)
        columns.wave++;
    int room =
        width - columns.wave - (int)strlen(" - delete  ") - (app->rollout ? 2 : 0) - columns.note;
    int wanted = MIN(timeline->name_width + 1, LONGEST_NAME);
    columns.spans = timeline->overflows ? COUNT_WIDTH : timeline->span_count;
    /* In a run the graph shows what is down, and it matters more which step is next. */
    if (app->rollout && room - columns.spans < MIN(wanted, LEGIBLE_NAME))
        columns.spans = 0;
    columns.name = MAX(MIN(wanted, room - columns.spans), 6);
    return columns;
}

void draw_steps(const App *app, Canvas *canvas, Rect rect)
{
    const Browser *browser = app->browser;
    const Timeline *timeline = browser->timeline;
    Rect content = pane_content(rect);
    int count = (int)timeline->moments->len;
    guint waves = plan_waves(browser->plan);

    Pen title = draw_pane(app, canvas, PANE_STEPS, rect);
    pen_write(&title, title_ink(app, PANE_STEPS), " Steps ");
    pen_printf(&title, ROLE_MUTED, "%u in %u wave%s ", browser->plan->steps->len, waves,
               text_plural(waves));
    Columns columns = choose_columns(app, content.width, waves);
    if (columns.spans && pen_room(&title) > 14)
        pen_end_with(&title, ROLE_WARNING, " ▼ down ▲ up ");

    guint wave = 0;
    for (int row = 0; row < content.height && timeline_at(timeline, browser->steps.top + row);
         row++) {
        const Moment *moment = timeline_at(timeline, browser->steps.top + row);
        Pen pen = pen_at(canvas, content, row);
        draw_moment(app, &pen, moment, moment->step->wave != wave, columns);
        wave = moment->step->wave;
        if (moment->step->resource == browser->resource)
            canvas_wash(canvas, (Rect){content.x, pen.y, content.width, 1}, INK_ECHO);
    }
    const PlanStep *selected = app_step(app);
    if (selected && timeline->row_of[selected->id] >= 0)
        draw_selection(app, canvas, PANE_STEPS,
                       timeline->row_of[selected->id] - browser->steps.top);
    draw_scrollbar(canvas, rect, browser->steps.top, content.height, count);
}
