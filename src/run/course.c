#include "run/course.h"

#include "base/each.h"

typedef struct {
    const PlanStep *step;
    StepStatus status;
    guint blockers;
    GPtrArray *successors; /* Leg; may be NULL. */
    gboolean armed, needless, abandoned;
    gboolean breakpoint;
    GSequenceIter *place; /* Among the ready ones. */
} Leg;

struct Course {
    CourseListener listener;
    Leg *legs; /* The `count` steps, and then the junctions. */
    guint leg_count;
    guint count, open, running;
    GSequence *ready; /* Leg, by step id. */
    GHashTable *busy; /* The URNs that running steps change. */
    gboolean paused, breaks_before_deletes;
    GPtrArray *allowed; /* The Legs that the operator has let start, and that have yet to. */
    guint allowance;    /* Steps that may start while paused. */
    Leg *stopped_at;    /* The breakpoint that paused it. */
};

Course *course_new(const Plan *plan, const CourseListener *listener)
{
    Course *course = g_new0(Course, 1);
    course->listener = *listener;
    course->count = course->open = plan->steps->len;
    course->leg_count = course->count + plan->junctions->len;
    course->legs = g_new0(Leg, course->leg_count);
    course->ready = g_sequence_new(NULL);
    course->allowed = g_ptr_array_new();
    course->busy = g_hash_table_new(NULL, NULL);
    for (guint id = 0; id < course->leg_count; id++) {
        Leg *leg = &course->legs[id];
        leg->step = plan_step(plan, id);
        leg->blockers = leg->step->wait_count;
        for (guint i = 0; i < leg->blockers; i++) {
            Leg *earlier = &course->legs[leg->step->waits[i].step];
            if (!earlier->successors)
                earlier->successors = g_ptr_array_new();
            g_ptr_array_add(earlier->successors, leg);
        }
    }
    return course;
}

void course_free(Course *course)
{
    for (guint i = 0; i < course->leg_count; i++)
        g_clear_pointer(&course->legs[i].successors, g_ptr_array_unref);
    g_free(course->legs);
    g_sequence_free(course->ready);
    g_ptr_array_unref(course->allowed);
    g_hash_table_unref(course->busy);
    g_free(course);
}

static gboolean is_junction(const Leg *leg)
{
    return leg->step->op == ACTION_SAME;
}

static gboolean is_open(const Leg *leg)
{
    return leg->status == STEP_WAITING || leg->status == STEP_READY;
}

StepStatus course_status(const Course *course, const PlanStep *step)
{
    return course->legs[step->id].status;
}

gboolean course_is_open(const Course *course, const PlanStep *step)
{
    return step && is_open(&course->legs[step->id]);
}

gboolean course_was_needless(const Course *course, const PlanStep *step)
{
    return course->legs[step->id].needless;
}

gboolean course_holds_up_others(const Course *course, const PlanStep *step)
{
    return course->legs[step->id].successors != NULL;
}

guint course_running(const Course *course)
{
    return course->running;
}

guint course_open(const Course *course)
{
    return course->open;
}

gboolean course_is_awaited(const Course *course, const PlanStep *delete)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(queue, &course->legs[delete->id]);
    FOR_EACH (const Leg, leg, queue) {
        FOR_EACH (Leg, later, leg->successors) {
            if (later->step->last || later->needless)
                continue;
            if (!is_junction(later) && later->step->resource != delete->resource)
                return TRUE;
            if (is_junction(later) && g_hash_table_add(seen, later))
                g_ptr_array_add(queue, later);
        }
    }
    return FALSE;
}

static void move_to(Course *course, Leg *leg, StepStatus status)
{
    course->open -= is_open(leg);
    leg->status = status;
    course->open += is_open(leg);
    if (!is_open(leg))
        g_clear_pointer(&leg->place, g_sequence_remove);
}

static void announce(Course *course, Leg *leg, StepStatus status, const char *why)
{
    move_to(course, leg, status);
    course->listener.on_status(leg->step, status, why, course->listener.data);
}

static int compare_legs(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    return (int)((const Leg *)left - (const Leg *)right);
}

static void consider(Course *course, Leg *leg)
{
    if (is_junction(leg) || !is_open(leg) || !leg->armed || leg->blockers > 0)
        return;
    if (!leg->place)
        leg->place = g_sequence_insert_sorted(course->ready, leg, compare_legs, NULL);
    if (course->paused && leg->status != STEP_READY)
        announce(course, leg, STEP_READY, NULL);
}

static void release_successors(Course *course, Leg *first)
{
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    g_ptr_array_add(passed, first);
    FOR_EACH (const Leg, leg, passed) {
        FOR_EACH (Leg, later, leg->successors) {
            if (--later->blockers == 0 && is_junction(later))
                g_ptr_array_add(passed, later);
            consider(course, later);
        }
    }
}

void course_arm(Course *course, const PlanStep *step)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, &course->legs[step->id]);
    FOR_EACH (Leg, leg, queue) {
        if (leg->armed || !is_open(leg))
            continue;
        leg->armed = TRUE;
        consider(course, leg);
        for (guint i = 0; i < leg->step->wait_count; i++) {
            Leg *earlier = &course->legs[leg->step->waits[i].step];
            if (action_removes(earlier->step->op) || is_junction(earlier))
                g_ptr_array_add(queue, earlier);
        }
    }
}

void course_drop(Course *course, const PlanStep *step, const char *why)
{
    if (!course_is_open(course, step))
        return;
    Leg *leg = &course->legs[step->id];
    leg->needless = TRUE;
    announce(course, leg, STEP_SKIPPED, why);
    release_successors(course, leg);
}

void course_abandon(Course *course, const PlanStep *step, const char *why)
{
    Leg *first = &course->legs[step->id];
    g_autofree char *knock_on =
        g_strdup_printf("it waits for %s %s", action_name(step->op), step->resource->name);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, first);
    FOR_EACH (Leg, leg, queue) {
        if (leg->abandoned || (!is_open(leg) && leg->status != STEP_FAILED))
            continue;
        leg->abandoned = TRUE;
        FOR_EACH (Leg, later, leg->successors)
            g_ptr_array_add(queue, later);
        if (is_junction(leg))
            continue;
        if (is_open(leg))
            announce(course, leg, STEP_SKIPPED, leg == first ? why : knock_on);
        course->listener.on_abandoned(leg->step, course->listener.data);
    }
}

void course_close(Course *course, const char *why)
{
    for (guint i = 0; i < course->count; i++)
        if (is_open(&course->legs[i]))
            announce(course, &course->legs[i], STEP_SKIPPED, why);
}

/* A patch changes its target, so those of one target, and its own steps, go one at a time. */
static gpointer changed_by(const Leg *leg)
{
    const PlanResource *resource = leg->step->resource;
    return (gpointer)(resource->patch_target ? resource->patch_target : resource->urn);
}

static gboolean can_start(const Course *course, const Leg *leg)
{
    return leg->place && !g_hash_table_contains(course->busy, changed_by(leg));
}

static Leg *first_ready(const Course *course)
{
    GSequenceIter *place = g_sequence_get_begin_iter(course->ready);
    for (; !g_sequence_iter_is_end(place); place = g_sequence_iter_next(place))
        if (can_start(course, g_sequence_get(place)))
            return g_sequence_get(place);
    return NULL;
}

static gboolean is_allowed(const Course *course, const Leg *leg)
{
    return g_ptr_array_find(course->allowed, leg, NULL);
}

static void allow(Course *course, Leg *leg)
{
    if (!is_allowed(course, leg))
        g_ptr_array_add(course->allowed, leg);
}

static Leg *choose_while_paused(Course *course, gboolean all_armed)
{
    FOR_EACH (Leg, leg, course->allowed)
        if (can_start(course, leg))
            return leg;

    Leg *leg = course->allowance > 0 && all_armed ? first_ready(course) : NULL;
    course->allowance -= leg != NULL;
    return leg;
}

static Leg *choose_while_running(Course *course)
{
    Leg *leg = first_ready(course);
    if (!leg || is_allowed(course, leg) ||
        !(leg->breakpoint || (course->breaks_before_deletes && leg->step->op == ACTION_DELETE)))
        return leg;

    g_autofree char *why = g_strdup_printf("breakpoint before %s %s", action_name(leg->step->op),
                                           leg->step->resource->name);
    course_pause(course, why);
    course->stopped_at = leg;
    return NULL;
}

const PlanStep *course_start_next(Course *course, gboolean all_armed)
{
    Leg *leg =
        course->paused ? choose_while_paused(course, all_armed) : choose_while_running(course);
    if (!leg)
        return NULL;
    course->running++;
    g_ptr_array_remove(course->allowed, leg);
    g_hash_table_add(course->busy, changed_by(leg));
    announce(course, leg, STEP_STARTED, NULL);
    return leg->step;
}

void course_finish(Course *course, const PlanStep *step, gboolean ok)
{
    Leg *leg = &course->legs[step->id];
    if (leg->status == STEP_STARTED) {
        course->running--;
        g_hash_table_remove(course->busy, changed_by(leg));
    }
    move_to(course, leg, ok ? STEP_DONE : STEP_FAILED);
    if (ok)
        release_successors(course, leg);
}

void course_retry(Course *course, const PlanStep *step)
{
    Leg *leg = &course->legs[step->id];
    if (leg->status != STEP_FAILED || leg->abandoned)
        return;
    allow(course, leg);
    announce(course, leg, STEP_WAITING, NULL);
    consider(course, leg);
}

gboolean course_is_paused(const Course *course)
{
    return course->paused;
}

void course_pause(Course *course, const char *why)
{
    course->paused = TRUE;
    course->allowance = 0;
    course->listener.on_paused(why, course->listener.data);
    GSequenceIter *place = g_sequence_get_begin_iter(course->ready);
    for (; !g_sequence_iter_is_end(place); place = g_sequence_iter_next(place))
        consider(course, g_sequence_get(place));
}

void course_continue(Course *course)
{
    course->paused = FALSE;
    if (course->stopped_at)
        allow(course, course->stopped_at);
    course->stopped_at = NULL;
}

void course_allow(Course *course, const PlanStep *step)
{
    if (!course->paused)
        return;
    if (!step && course->stopped_at && is_open(course->stopped_at))
        step = course->stopped_at->step;
    course->stopped_at = NULL;
    if (step)
        allow(course, &course->legs[step->id]);
    else
        course->allowance++;
}

void course_set_breakpoint(Course *course, const PlanStep *step, gboolean on)
{
    course->legs[step->id].breakpoint = on;
}

void course_break_before_deletes(Course *course, gboolean on)
{
    course->breaks_before_deletes = on;
}
