/* A resource's two orders, before the operator switches. */
#include "ui/pages/pages.h"

#include "base/each.h"
#include "base/text.h"
#include "plan/outage.h"
#include "report/explain.h"

enum {
    SHOWN_STEPS = 200,
    SHOWN_OUTAGES = 4,
    WHOLE_PLAN_STEPS = 30,
    LABEL_WIDTH = 20,
    NAME_WIDTH = 24,
    STEP_WIDTH = 14
};

static const char *order_name(const PlanResource *resource, gboolean switched)
{
    return explain_order(resource, (resource->strategy == STRATEGY_DELETE_FIRST) != switched);
}

static void write_length(Styled *out, const Outage *outage)
{
    g_autofree char *duration = text_duration(outage->seconds);
    styled_addf(out, ROLE_TEXT, "%u waves", outage->waves);
    if (outage->seconds >= 0.1)
        styled_addf(out, ROLE_TEXT, ", about %s", duration);
}

static void write_downtime(Styled *out, const Plan *plan)
{
    g_autoptr(GArray) outages = plan_outages(plan);
    if (plan_is_blocked(plan) || plan_has_errors(plan))
        styled_add(out, ROLE_DANGER, "blocked; ");
    if (!outages->len) {
        styled_add(out, ROLE_OK, "nothing goes down");
        return;
    }
    const Outage *longest = &g_array_index(outages, Outage, 0);
    styled_addf(out, ROLE_WARNING, "%u down", outages->len);
    styled_addf(out, ROLE_TEXT, ", %s for ", longest->resource->name);
    write_length(out, longest);
}

/* Why there is no other plan to show: it was refused, or is still to come. */
static void write_missing_alternative(Styled *out, const WhatIf *what_if)
{
    if (what_if->refusal) {
        styled_add(out, ROLE_WARNING, "not possible: ");
        styled_add(out, ROLE_TEXT, what_if->refusal);
    } else {
        styled_add(out, ROLE_MUTED, "…");
    }
}

void write_orders_briefly(Styled *out, const App *app)
{
    const WhatIf *what_if = &app->what_if;
    styled_line(out, 0)->hang = LABEL_WIDTH;
    styled_addf(out, ROLE_STRONG, "%s", order_name(what_if->subject, FALSE));
    styled_add(out, ROLE_MUTED, " (now)");
    styled_pad(out, LABEL_WIDTH);
    write_downtime(out, what_if->base);

    styled_line(out, 0)->hang = LABEL_WIDTH;
    styled_add(out, ROLE_TEXT, order_name(what_if->subject, TRUE));
    styled_add(out, ROLE_MUTED, " (");
    styled_add(out, ROLE_ACCENT, keymap_key(app->keymap, "switch"));
    styled_add(out, ROLE_MUTED, ")");
    styled_pad(out, LABEL_WIDTH);
    if (what_if->alternative)
        write_downtime(out, what_if->alternative);
    else
        write_missing_alternative(out, what_if);
}

static void write_outages(Styled *out, const Plan *plan)
{
    g_autoptr(GArray) outages = plan_outages(plan);
    guint waves = plan_waves(plan);
    g_autofree char *duration = text_duration(plan_expected_seconds(plan));
    styled_line(out, 0);
    styled_addf(out, ROLE_MUTED, "%u step%s in %u wave%s", plan->steps->len,
                text_plural(plan->steps->len), waves, text_plural(waves));
    if (plan_expected_seconds(plan) >= 0.1)
        styled_addf(out, ROLE_MUTED, ", about %s", duration);
    if (!outages->len)
        styled_say(out, 0, ROLE_OK, "✓ nothing goes down");
    for (guint i = 0; i < MIN(outages->len, SHOWN_OUTAGES); i++) {
        const Outage *outage = &g_array_index(outages, Outage, i);
        styled_line(out, 0)->hang = 2;
        styled_addf(out, ROLE_WARNING, "▼ %s", outage->resource->name);
        styled_add(out, ROLE_TEXT, " down for ");
        write_length(out, outage);
    }
    if (outages->len > SHOWN_OUTAGES) {
        styled_line(out, 2);
        styled_addf(out, ROLE_WARNING, "and %u more", outages->len - SHOWN_OUTAGES);
    }
    FOR_EACH (const Hazard, hazard, plan->hazards)
        if (hazard->blocking)
            explain_hazard(out, hazard);
}

static gboolean is_affected(const PlanStep *step, const Plan *other)
{
    const PlanResource *there = resource_in(other, step->resource);
    const PlanStep *twin = resource_step(there, step->op);
    return !twin || twin->wave != step->wave || there->strategy != step->resource->strategy;
}

static void write_moment(Styled *out, const Timeline *timeline, const Moment *moment,
                         gboolean opens_wave, int name_width)
{
    const PlanStep *step = moment->step;
    g_autofree char *name = name_fit(step->resource->name, name_width);
    styled_line(out, 0);
    if (opens_wave)
        styled_addf(out, ROLE_MUTED, "%2u", step->wave);
    styled_pad(out, 4);
    styled_addf(out, action_role(step->op), "%s %-7s", action_glyph(step->op),
                action_name(step->op));
    styled_add(out, ROLE_TEXT, name);
    styled_pad(out, (guint)(STEP_WIDTH + name_width));
    for (int i = 0; i < timeline->span_count; i++)
        styled_add(out, ROLE_WARNING, moment_span_glyph(moment, moment->spans[i]));
}

/* Of a long plan, only the steps that the switch affects. */
static void write_steps(Styled *out, const Plan *plan, const Plan *other, int width)
{
    g_autoptr(Timeline) timeline = timeline_new(plan, NULL, (Filter){0});
    int name_width = CLAMP(width - STEP_WIDTH - MAX_SPANS, 4, NAME_WIDTH);
    guint shown = 0;
    guint wave = 0;
    for (int row = 0; timeline_at(timeline, row) && shown < SHOWN_STEPS; row++) {
        const Moment *moment = timeline_at(timeline, row);
        if (other && plan->steps->len > WHOLE_PLAN_STEPS && !is_affected(moment->step, other))
            continue;
        write_moment(out, timeline, moment, moment->step->wave != wave, name_width);
        wave = moment->step->wave;
        shown++;
    }
    if (shown < plan->steps->len) {
        styled_line(out, 4);
        styled_addf(out, ROLE_MUTED, "and %u other step%s", plan->steps->len - shown,
                    text_plural(plan->steps->len - shown));
    }
}

void write_orders(Styled *out, const App *app, int width)
{
    const WhatIf *what_if = &app->what_if;
    if (!what_if->subject)
        return;
    g_autoptr(Styled) now = styled_new();
    g_autoptr(Styled) switched = styled_new();
    styled_say(now, 0, ROLE_STRONG, order_name(what_if->subject, FALSE));
    styled_add(now, ROLE_MUTED, "  now");
    write_outages(now, what_if->base);
    styled_say(switched, 0, ROLE_STRONG, order_name(what_if->subject, TRUE));
    styled_add(switched, ROLE_TEXT, "  ");
    write_key(switched, app, "switch", "switches to this");
    if (what_if->alternative) {
        write_outages(switched, what_if->alternative);
    } else {
        styled_line(switched, 0);
        write_missing_alternative(switched, what_if);
    }
    write_columns(out, now, switched, width);
    write_gap(out);

    g_ptr_array_set_size(now, 0);
    g_ptr_array_set_size(switched, 0);
    write_steps(now, what_if->base, what_if->alternative, width / 2 - 2);
    if (what_if->alternative)
        write_steps(switched, what_if->alternative, what_if->base, width / 2 - 2);
    write_columns(out, now, switched, width);
}
