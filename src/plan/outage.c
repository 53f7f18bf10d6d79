#include "plan/outage.h"

#include "base/each.h"

/* A shared wait is over when the other step starts. */
static double end_of_waits(const PlanStep *step, const double *ends, const double *seconds)
{
    double end = 0;
    for (guint i = 0; i < step->wait_count; i++) {
        const Wait *wait = &step->waits[i];
        end = MAX(end, ends[wait->step] - (wait->reason == WAIT_SHARED ? seconds[wait->step] : 0));
    }
    return end;
}

double *plan_schedule(const Plan *plan, const double *seconds)
{
    double *ends = g_new0(double, plan->steps->len + plan->junctions->len + 1);
    double program_end = 0;
    guint passed = 0;
    FOR_EACH (const PlanStep, step, plan->steps) {
        const PlanStep *junction = NULL;
        for (; (junction = each_at(plan->junctions, passed)) && junction->wave < step->wave;
             passed++)
            ends[junction->id] = end_of_waits(junction, ends, seconds);

        double start = end_of_waits(step, ends, seconds);
        if (step->last)
            start = MAX(start, program_end);
        ends[step->id] = start + seconds[step->id];
        if (!step->last)
            program_end = MAX(program_end, ends[step->id]);
    }
    return ends;
}

static double *schedule_by_history(const Plan *plan)
{
    g_autofree double *seconds = g_new0(double, plan->steps->len + 1);
    FOR_EACH (const PlanStep, step, plan->steps)
        seconds[step->id] = step->expected_seconds;
    return plan_schedule(plan, seconds);
}

gboolean resource_goes_down(const PlanResource *resource)
{
    const PlanStep *down = resource->delete_step, *up = resource->apply_step;
    return down && up && down->op == ACTION_DELETE && down->id < up->id;
}

static gint longest_first(gconstpointer left, gconstpointer right)
{
    const Outage *a = left, *b = right;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? 1 : -1;
    return (a->waves < b->waves) - (a->waves > b->waves);
}

GArray *plan_outages(const Plan *plan)
{
    g_autofree double *ends = schedule_by_history(plan);
    GArray *outages = g_array_new(FALSE, FALSE, sizeof(Outage));
    FOR_EACH (const PlanResource, resource, plan->resources) {
        if (!resource_goes_down(resource))
            continue;
        const PlanStep *down = resource->delete_step, *up = resource->apply_step;
        Outage outage = {
            .resource = resource,
            .waves = up->wave - down->wave + 1,
            .seconds = ends[up->id] - ends[down->id] + down->expected_seconds,
        };
        g_array_append_val(outages, outage);
    }
    g_array_sort(outages, longest_first);
    return outages;
}

guint plan_waves(const Plan *plan)
{
    const PlanStep *last = each_at(plan->steps, plan->steps->len - 1);
    return last ? last->wave : 0;
}

double plan_expected_seconds(const Plan *plan)
{
    g_autofree double *ends = schedule_by_history(plan);
    double last = 0;
    FOR_EACH (const PlanStep, step, plan->steps)
        last = MAX(last, ends[step->id]);
    return last;
}
