#include "ui/pages/pages.h"

#include "base/each.h"

enum {
    GUTTER = 4
};

void write_gap(Styled *out)
{
    if (out->len && line_width(out->pdata[out->len - 1]))
        styled_line(out, 0);
}

void write_end(Styled *out)
{
    while (out->len && !line_width(out->pdata[out->len - 1]))
        g_ptr_array_remove_index(out, out->len - 1);
}

void write_key(Styled *out, const App *app, const char *name, const char *words)
{
    styled_add(out, ROLE_ACCENT, keymap_key(app->keymap, name));
    styled_addf(out, ROLE_MUTED, " %s", words);
}

void write_columns(Styled *out, const Styled *left, const Styled *right, int width)
{
    guint half = (guint)MAX((width - GUTTER) / 2, 8);
    g_autoptr(Styled) first = styled_wrap(left, half);
    g_autoptr(Styled) second = styled_wrap(right, half);
    for (guint i = 0; i < MAX(first->len, second->len); i++) {
        styled_line(out, 0);
        styled_add_spans(out, each_at(first, i));
        styled_pad(out, half + GUTTER);
        styled_add_spans(out, each_at(second, i));
    }
}

void write_dialog(Styled *out, const App *app, int width)
{
    styled_extend(out, app->dialog->text, 0);
    if (app->dialog->write)
        app->dialog->write(out, app, width);
}

const char *status_glyph(StepStatus status, gint64 now, Role *out_role)
{
    static const char *const SPINNER[] = {"◐", "◓", "◑", "◒"};
    static const struct {
        Role role;
        const char *glyph;
    } LOOKS[] = {
        [STEP_WAITING] = {ROLE_MUTED, "○"},    [STEP_READY] = {ROLE_ACCENT, "▸"},
        [STEP_STARTED] = {ROLE_RUNNING, NULL}, [STEP_DONE] = {ROLE_OK, "✓"},
        [STEP_FAILED] = {ROLE_DANGER, "✗"},    [STEP_SKIPPED] = {ROLE_WARNING, "⊘"},
    };
    *out_role = LOOKS[status].role;
    return status == STEP_STARTED ? SPINNER[(guint64)now / ANIMATION_TICK % G_N_ELEMENTS(SPINNER)]
                                  : LOOKS[status].glyph;
}

const char *resource_status_glyph(const App *app, const PlanResource *resource, Role *out_role)
{
    const PlanStep *step = app->rollout ? rollout_current_step(app->rollout, resource) : NULL;
    if (!step)
        return NULL;
    StepStatus status = rollout_status(app->rollout, step);
    if (status != STEP_WAITING || step == resource_steps(resource).first)
        return status_glyph(status, app->now, out_role);
    *out_role = resource_goes_down(resource) ? ROLE_WARNING : ROLE_OK;
    return resource_goes_down(resource) ? "▼" : "◕";
}
