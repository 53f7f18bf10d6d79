#include "report/progress.h"

#include "base/each.h"
#include "plan/outage.h"

enum {
    KEPT_OUTPUT_LINES = 200,
    USUAL_PARALLEL = 10,
};

Progress *progress_new(const Plan *plan, gint64 now)
{
    Progress *progress = g_new0(Progress, 1);
    progress->plan = plan_ref(plan);
    progress->steps = g_new0(StepProgress, plan->steps->len + 1);
    progress->counts[STEP_WAITING] = plan->steps->len;
    progress->started = now;
    progress->parallel = USUAL_PARALLEL;
    FOR_EACH (const PlanStep, step, plan->steps)
        progress->steps[step->id].op = step->op;
    return progress;
}

void progress_free(Progress *progress)
{
    if (!progress)
        return;
    for (guint i = 0; i < progress->plan->steps->len; i++) {
        StepProgress *step = &progress->steps[i];
        g_free(step->note);
        g_clear_pointer(&step->output, g_ptr_array_unref);
        value_unref(step->outputs);
    }
    g_free(progress->steps);
    plan_unref(progress->plan);
    g_free(progress);
}

StepPair resource_steps(const PlanResource *resource)
{
    const PlanStep *removal = resource->delete_step, *apply = resource->apply_step;
    gboolean removes_first = removal && (!apply || removal->id < apply->id);
    return removes_first ? (StepPair){removal, apply} : (StepPair){apply, removal};
}

gboolean step_status_is_settled(StepStatus status)
{
    return status >= STEP_DONE;
}

static void keep_output(StepProgress *step, const char *line)
{
    if (!step->output)
        step->output = g_ptr_array_new_with_free_func(g_free);
    if (step->output->len == KEPT_OUTPUT_LINES)
        g_ptr_array_remove_index(step->output, 0);
    g_ptr_array_add(step->output, g_strdup(line ? line : ""));
}

static void change_status(Progress *progress, StepProgress *step, const Event *event)
{
    progress->counts[step->status]--;
    progress->counts[event->status]++;
    progress->parallel = MAX(progress->parallel, progress->counts[STEP_STARTED]);

    step->status = event->status;
    if (event->status == STEP_STARTED || event->status == STEP_DONE)
        step->op = event->op;
    if (event->status == STEP_STARTED)
        step->started = event->time;
    step->ended = step_status_is_settled(event->status) ? event->time : 0;
    g_free(step->note);
    step->note = g_strdup(event->text);
    if (event->outputs)
        value_assign(&step->outputs, value_ref(event->outputs));
}

void progress_apply(Progress *progress, const Event *event)
{
    if (event->step >= progress->plan->steps->len)
        return;
    StepProgress *step = &progress->steps[event->step];
    if (event->kind == EVENT_OUTPUT)
        keep_output(step, event->text);
    else if (event->kind == EVENT_STEP)
        change_status(progress, step, event);
}

guint progress_settled(const Progress *progress)
{
    return progress->counts[STEP_DONE] + progress->counts[STEP_FAILED] +
           progress->counts[STEP_SKIPPED];
}

double step_progress_seconds(const StepProgress *step, gint64 now)
{
    if (!step->started)
        return 0;
    return (double)((step->ended ? step->ended : now) - step->started) / G_USEC_PER_SEC;
}

/* The mean over the steps that have run or have a history; negative if none has. */
static double typical_seconds(const Progress *progress, gint64 now)
{
    double total = 0;
    guint count = 0;
    FOR_EACH (const PlanStep, planned, progress->plan->steps) {
        const StepProgress *step = &progress->steps[planned->id];
        gboolean measured = step->status == STEP_DONE && step->started;
        if (!measured && planned->expected_seconds <= 0)
            continue;
        total += measured ? step_progress_seconds(step, now) : planned->expected_seconds;
        count++;
    }
    return count > 0 ? total / count : -1;
}

/* How much slower than history this run is. One average step counts as having gone to time, so that
 * a few quick steps cannot scale the estimate of a long one. */
static double pace(const Progress *progress, gint64 now)
{
    double history = 0, expected = 0, spent = 0;
    guint count = 0;
    FOR_EACH (const PlanStep, planned, progress->plan->steps) {
        if (planned->expected_seconds <= 0)
            continue;
        history += planned->expected_seconds;
        count++;
        const StepProgress *step = &progress->steps[planned->id];
        double seconds = step_progress_seconds(step, now);
        gboolean overdue = step->status == STEP_STARTED && seconds > planned->expected_seconds;
        if (overdue || (step->status == STEP_DONE && step->started)) {
            expected += planned->expected_seconds;
            spent += seconds;
        }
    }
    return count > 0 ? (spent + history / count) / (expected + history / count) : 1;
}

/* The longer of the longest chain left and all the work left, shared among the workers. */
double progress_seconds_left(const Progress *progress, gint64 now)
{
    const Plan *plan = progress->plan;
    double typical = typical_seconds(progress, now);
    if (typical < 0)
        return -1;

    g_autofree double *left = g_new0(double, plan->steps->len + 1);
    double slowdown = pace(progress, now);
    double work = 0;
    FOR_EACH (const PlanStep, planned, plan->steps) {
        const StepProgress *step = &progress->steps[planned->id];
        if (step_status_is_settled(step->status) || planned->no_call)
            continue;
        double expected =
            planned->expected_seconds > 0 ? planned->expected_seconds * slowdown : typical;
        double spent = step->status == STEP_STARTED ? step_progress_seconds(step, now) : 0;
        left[planned->id] = MAX(expected - spent, 0);
        work += left[planned->id];
    }

    g_autofree double *ends = plan_schedule(plan, left);
    double longest = work / progress->parallel;
    FOR_EACH (const PlanStep, planned, plan->steps)
        longest = MAX(longest, ends[planned->id]);
    return longest;
}

static Action op_done(const Progress *progress, const PlanStep *planned)
{
    const StepProgress *step = planned ? &progress->steps[planned->id] : NULL;
    return step && step->status == STEP_DONE ? step->op : ACTION_SAME;
}

static Action action_done(const Progress *progress, const PlanResource *resource, gboolean complete)
{
    if (!resource->apply_step && !resource->delete_step)
        return complete && resource->action != ACTION_UNDETERMINED ? resource->action : ACTION_SAME;
    Action applied = op_done(progress, resource->apply_step);
    Action removed = op_done(progress, resource->delete_step);
    if (applied == ACTION_CREATE && removed != ACTION_SAME)
        return ACTION_REPLACE;
    if (applied != ACTION_SAME && resource->action == ACTION_IMPORT)
        return ACTION_IMPORT;
    return applied != ACTION_SAME ? applied : removed;
}

void progress_summarise(const Progress *progress, gboolean complete, guint counts[ACTION_COUNT])
{
    memset(counts, 0, ACTION_COUNT * sizeof *counts);
    FOR_EACH (const PlanResource, resource, progress->plan->resources) {
        Action action = action_done(progress, resource, complete);
        gboolean left_undone =
            !complete && action == ACTION_SAME && resource->action != ACTION_SAME;
        if (!resource->implicit && !left_undone)
            counts[action]++;
    }
    for (Action action = ACTION_SAME + 1; action < ACTION_COUNT; action++) {
        counts[action] += progress->earlier[action];
        if (!action_removes(action))
            counts[ACTION_SAME] -= MIN(counts[ACTION_SAME], progress->earlier[action]);
    }
}

double progress_seconds(const Progress *progress, gint64 time)
{
    return (double)MAX(time - progress->started, 0) / G_USEC_PER_SEC;
}

Action progress_op(const Progress *progress, const PlanStep *step)
{
    Action done = progress->steps[step->id].op;
    return done == ACTION_SAME ? step->op : done;
}

gboolean progress_has_down(const Progress *progress, const PlanResource *resource)
{
    return resource_goes_down(resource) &&
           progress->steps[resource->delete_step->id].status == STEP_DONE &&
           progress->steps[resource->apply_step->id].status != STEP_DONE;
}
