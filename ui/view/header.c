/* The top line: which stack, and how far the plan or the run has come. */
#include "ui/view/parts.h"

#include "base/text.h"
#include "report/explain.h"
#include "ui/pages/pages.h"

enum {
    BAR_WIDTH = 30,
    LEAST_BAR_WIDTH = 6,
    STATE_WIDTH = 12,
    PLAN_STATE_WIDTH = 22
};

static void draw_spinner(const App *app, Pen *pen, const char *words)
{
    Role role = ROLE_TEXT;
    const char *glyph = status_glyph(STEP_STARTED, app->now, &role);
    pen_printf(pen, role, "%s %s", glyph, words);
}

static void draw_plan_state(const App *app, Pen *pen)
{
    const Plan *plan = app->browser->plan;
    g_autofree char *duration = text_duration(plan->seconds);
    const char *mode = app->options->driver->read_only ? "read-only"
                       : plan->tool != TOOL_BELAY      ? "review"
                       : app->options->preview         ? "preview"
                                                       : command_name(plan->command);
    pen_write(pen, plan->command == COMMAND_DESTROY ? ROLE_DANGER : ROLE_TEXT, mode);
    pen_write(pen, ROLE_TEXT, "  ");
    if (app_is_planning(app))
        draw_spinner(app, pen, "planning");
    else if (app->failure || plan_has_errors(plan))
        pen_write(pen, ROLE_DANGER, "✗ cannot plan");
    else if (plan->decisions->len)
        pen_printf(pen, ROLE_ACCENT, "%u decision%s", plan->decisions->len,
                   text_plural(plan->decisions->len));
    else if (!app->options->driver->read_only && plan->tool == TOOL_BELAY &&
             pen_room(pen) >= (int)text_width(duration) + 12)
        pen_printf(pen, ROLE_MUTED, "planned in %s", duration);
}

/* As much as fits: every count, then those of changes only, then those without their words. */
static void draw_summary(const Plan *plan, Pen *pen)
{
    guint changes[ACTION_COUNT];
    memcpy(changes, plan->summary, sizeof changes);
    changes[ACTION_SAME] = 0;
    g_autoptr(Styled) text = styled_new();
    styled_line(text, 2);
    explain_summary(text, plan);
    if (!plan->resources->len || pen_end_with_line(pen, text, PLAN_STATE_WIDTH) ||
        !plan_has_changes(plan))
        return;
    const Line *wordy = styled_line(text, 0);
    explain_counts(text, changes);
    if (pen_end_with_line(pen, text, PLAN_STATE_WIDTH))
        return;
    styled_line(text, 0);
    for (guint i = 0; i < wordy->spans->len; i++) {
        const Span *span = &g_array_index(wordy->spans, Span, i);
        const char *count = span->text + strspn(span->text, " ");
        styled_addf(text, span->role, " %.*s", (int)strcspn(count, " "), count);
    }
    pen_end_with_line(pen, text, 0);
}

static void draw_run_state(const App *app, Pen *pen)
{
    static const char *const DOING[] = {[ROLLOUT_GOING] = "running",
                                        [ROLLOUT_STOPPING] = "stopping",
                                        [ROLLOUT_CANCELLING] = "cancelling"};
    const Rollout *rollout = app->rollout;
    if (app_is_planning(app) && rollout->state == ROLLOUT_OVER)
        draw_spinner(app, pen, "planning");
    else if (rollout->state == ROLLOUT_PAUSED)
        pen_write(pen, ROLE_WARNING, "‖ paused");
    else if (rollout->state != ROLLOUT_OVER)
        draw_spinner(app, pen, DOING[rollout->state]);
    else
        pen_write(pen, outcome_look(rollout).role, outcome_look(rollout).remark);
}

static void draw_progress(const App *app, Pen *pen)
{
    const Progress *progress = app->rollout->progress;
    guint total = progress->plan->steps->len;
    g_autoptr(Styled) text = styled_new();
    styled_line(text, 1);
    styled_addf(text, ROLE_STRONG, "%u/%u", progress_settled(progress), total);
    if (progress->counts[STEP_FAILED])
        styled_addf(text, ROLE_DANGER, "  %u failed", progress->counts[STEP_FAILED]);
    if (app->rollout->state == ROLLOUT_GOING) {
        double seconds_left = progress_seconds_left(progress, app->now);
        g_autofree char *spent = text_duration(progress_seconds(progress, app->now));
        g_autofree char *left = text_duration(MAX(seconds_left, 0));
        styled_addf(text, ROLE_MUTED, seconds_left < 1 ? "  %s" : "  %s, about %s left", spent,
                    left);
    }
    Pen bar = pen_split(pen, pen_room(pen) - STATE_WIDTH - 1);
    int width = MIN(bar.right / 6, BAR_WIDTH);
    int done = total ? (int)((gint64)width * progress_settled(progress) / total) : width;
    if (width >= LEAST_BAR_WIDTH) {
        pen_repeat(&bar, progress->counts[STEP_FAILED] ? ROLE_DANGER : ROLE_OK,
                   pen->canvas->ascii ? "#" : "━", done);
        pen_repeat(&bar, INK_BORDER, "─", width - done);
    }
    pen_line(&bar, text->pdata[0]);
}

void draw_header(const App *app, Canvas *canvas, Rect rect)
{
    const Plan *plan = app->browser->plan;
    Pen pen = pen_at(canvas, rect, 0);
    g_autofree char *name = explain_subject(plan);
    g_autofree char *fitted = name_fit(*name ? name : "belay", rect.width / 3);
    pen_printf(&pen, INK_BADGE, " %s ", fitted);
    pen.x++;
    pen.right--;
    if (app->rollout) {
        draw_progress(app, &pen);
        draw_run_state(app, &pen);
    } else {
        draw_summary(plan, &pen);
        draw_plan_state(app, &pen);
    }
}
