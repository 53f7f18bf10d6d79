/* The lines under the header: the worst hazards and warnings, or what a run is waiting for. */
#include "ui/view/parts.h"

#include "base/each.h"
#include "base/text.h"
#include "report/explain.h"
#include "ui/pages/pages.h"

enum {
    MAX_ALERTS = 4
};

static void add_run_alert(Styled *out, const App *app)
{
    const Rollout *rollout = app->rollout;
    guint running = rollout->progress->counts[STEP_STARTED];
    const Diagnostic *latest = each_at(rollout->diagnostics, rollout->diagnostics->len - 1);
    if (rollout->state == ROLLOUT_STOPPING) {
        styled_say(out, 0, ROLE_WARNING, "Stopping. ");
        styled_addf(out, ROLE_TEXT, "Waiting for %u running step%s; ", running,
                    text_plural(running));
        write_key(out, app, "interrupt", "cancels, and may leave them open.");
    } else if (rollout->state == ROLLOUT_CANCELLING) {
        styled_say(out, 0, ROLE_DANGER, "Cancelling the steps under way.");
    } else if (rollout->state == ROLLOUT_PAUSED && rollout->pause_reason) {
        styled_say(out, 0, ROLE_WARNING, "Paused: ");
        styled_add(out, ROLE_TEXT, rollout->pause_reason);
    } else if (latest) {
        explain_diagnostic(out, latest);
    } else {
        styled_line(out, 0);
        explain_summary(out, app->browser->plan);
    }
    g_ptr_array_set_size(out, 1);
}

static guint add_diagnostics(Styled *out, const Plan *plan, Severity severity)
{
    guint count = 0;
    FOR_EACH (const Diagnostic, diagnostic, plan->diagnostics) {
        guint length = out->len;
        count += diagnostic->severity == severity;
        if (diagnostic->severity == severity && length < MAX_ALERTS) {
            explain_diagnostic(out, diagnostic);
            g_ptr_array_set_size(out, (int)length + 1);
        }
    }
    return count;
}

static void add_hazards(Styled *out, const Plan *plan, gboolean averted)
{
    /* One of each kind, so that many of a lesser kind cannot crowd another out. */
    guint kinds = 0;
    FOR_EACH (const Hazard, hazard, plan->hazards) {
        guint length = out->len;
        if (hazard->averted != averted || length == MAX_ALERTS ||
            (kinds & 1U << hazard->kind && !hazard->blocking))
            continue;
        kinds |= 1U << hazard->kind;
        explain_hazard(out, hazard);
        g_ptr_array_set_size(out, (int)length + 1);
    }
}

/* Returns how many there are in all. */
static guint add_plan_alerts(Styled *out, const Plan *plan)
{
    if (plan_has_errors(plan))
        return 0;
    add_hazards(out, plan, FALSE);
    guint warnings = add_diagnostics(out, plan, SEVERITY_WARNING);
    add_hazards(out, plan, TRUE);
    return plan->hazards->len + warnings;
}

static void add_filter_alert(Styled *out, const App *app)
{
    guint hidden = app->browser->hidden_deletes;
    g_autofree char *filter = filter_describe(app->browser->style.filter);
    styled_say(out, 0, ROLE_ACCENT, "Only ");
    styled_addf(out, ROLE_ACCENT, "%s: ", filter);
    styled_addf(out, hidden ? ROLE_DANGER : ROLE_TEXT, "hides %u destructive step%s.  ", hidden,
                text_plural(hidden));
    write_key(out, app, "back", "shows all");
}

static guint add_alerts(Styled *out, const App *app)
{
    if (app->rollout)
        add_run_alert(out, app);
    if (filter_is_on(app->browser->style.filter))
        add_filter_alert(out, app);
    guint count = out->len;
    return app->rollout ? count : count + add_plan_alerts(out, app->browser->plan);
}

int alerts_height(const App *app)
{
    g_autoptr(Styled) alerts = styled_new();
    add_alerts(alerts, app);
    return (int)alerts->len;
}

void draw_alerts(const App *app, Canvas *canvas, Rect rect)
{
    g_autoptr(Styled) alerts = styled_new();
    guint count = add_alerts(alerts, app);
    for (int row = 0; row < rect.height; row++) {
        Pen pen = pen_at(canvas, rect_inset(rect, 1, 0), row);
        if (row == rect.height - 1 && count > (guint)rect.height) {
            g_autoptr(Styled) more = styled_new();
            g_autofree char *words = g_strdup_printf("%u more", count - (guint)rect.height);
            styled_line(more, 2);
            write_key(more, app, "hazards", words);
            pen_end_with_line(&pen, more, 0);
        }
        pen_line(&pen, alerts->pdata[row]);
    }
}
