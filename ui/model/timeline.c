#include "ui/model/timeline.h"

#include "base/each.h"
#include "report/styled.h"

const PlanStep *resource_step(const PlanResource *resource, Action op)
{
    if (resource && resource->delete_step && resource->delete_step->op == op)
        return resource->delete_step;
    return resource && resource->apply_step && resource->apply_step->op == op ? resource->apply_step
                                                                              : NULL;
}

const PlanResource *resource_in(const Plan *plan, const PlanResource *resource)
{
    const PlanResource *same_place = each_at(plan->resources, resource->index);
    if (same_place && same_place->urn == resource->urn &&
        same_place->superseded == resource->superseded)
        return same_place;
    return plan_find(plan, resource->urn);
}

static Shift shift_of(const PlanStep *step, const Plan *before)
{
    const PlanStep *was = resource_step(resource_in(before, step->resource), step->op);
    if (!was)
        return SHIFT_NEW;
    if (was->wave == step->wave)
        return SHIFT_NONE;
    return step->wave < was->wave ? SHIFT_EARLIER : SHIFT_LATER;
}

Shift *shifts_new(const Plan *plan, const Plan *before)
{
    Shift *shifts = g_new(Shift, plan->steps->len);
    FOR_EACH (const PlanStep, step, plan->steps)
        shifts[step->id] = shift_of(step, before);
    return shifts;
}

/* Puts `to` in the first column that holds `from`; returns that column, or MAX_SPANS. */
static int swap_span(Moment *moment, const PlanResource *from, const PlanResource *to)
{
    int column = 0;
    while (column < MAX_SPANS && moment->spans[column] != from)
        column++;
    if (column < MAX_SPANS)
        moment->spans[column] = to;
    return column;
}

Timeline *timeline_new(const Plan *plan, const Shift *shifts, Filter filter)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->moments = g_array_sized_new(FALSE, FALSE, sizeof(Moment), plan->steps->len);
    timeline->row_of = g_new(int, plan->steps->len + 1);
    Moment moment = {0};
    FOR_EACH (const PlanStep, step, plan->steps) {
        const PlanResource *resource = step->resource;
        gboolean shown = filter_passes(filter, resource);
        timeline->row_of[step->id] = shown ? (int)timeline->moments->len : -1;
        if (!shown)
            continue;
        gboolean down = resource_goes_down(resource);
        if (down && step == resource->delete_step) {
            int column = swap_span(&moment, NULL, resource);
            timeline->overflows |= column == MAX_SPANS;
            timeline->span_count = CLAMP(column + 1, timeline->span_count, MAX_SPANS);
            moment.down++;
        }
        gboolean back = down && step == resource->apply_step;
        moment.down -= back;
        moment.step = step;
        moment.shift = shifts ? shifts[step->id] : SHIFT_NONE;
        timeline->shifted += moment.shift != SHIFT_NONE;
        timeline->name_width = MAX(timeline->name_width, (int)text_width(resource->name));
        g_array_append_val(timeline->moments, moment);
        if (back)
            swap_span(&moment, resource, NULL);
    }
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->moments);
    g_free(timeline->row_of);
    g_free(timeline);
}

const Moment *timeline_at(const Timeline *timeline, int row)
{
    return row >= 0 && row < (int)timeline->moments->len
               ? &g_array_index(timeline->moments, Moment, row)
               : NULL;
}

const char *moment_span_glyph(const Moment *moment, const PlanResource *resource)
{
    if (!resource)
        return " ";
    if (moment->step == resource->delete_step)
        return "▼";
    return moment->step == resource->apply_step ? "▲" : "│";
}
