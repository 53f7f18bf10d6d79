/* Which steps of a plan may start. It hands them out and takes their results; it runs nothing.
 *
 * A step is ready once it is armed, which means that this run has evidence for it, and all that it
 * waits for is done or has proved needless. */
#pragma once

#include "plan/driver.h"

typedef struct Course Course;

typedef struct {
    void (*on_status)(const PlanStep *step, StepStatus status, const char *why, gpointer data);
    /* The step, and so its resource, will get no further in this run. */
    void (*on_abandoned)(const PlanStep *step, gpointer data);
    void (*on_paused)(const char *why, gpointer data);
    gpointer data;
} CourseListener;

Course *course_new(const Plan *plan, const CourseListener *listener);
void course_free(Course *course);

StepStatus course_status(const Course *course, const PlanStep *step);
/* Whether it has yet to start, and still may. */
gboolean course_is_open(const Course *course, const PlanStep *step);
gboolean course_was_needless(const Course *course, const PlanStep *step);
gboolean course_holds_up_others(const Course *course, const PlanStep *step);
guint course_running(const Course *course);
guint course_open(const Course *course);
/* Whether another resource's step that this run may still need waits for this delete. */
gboolean course_is_awaited(const Course *course, const PlanStep *delete);

/* Also arms the deletes that it waits for. */
void course_arm(Course *course, const PlanStep *step);
/* It is needless: what waits for it goes on. */
void course_drop(Course *course, const PlanStep *step, const char *why);
/* Gives up an open or failed step, and all that waits for it. */
void course_abandon(Course *course, const PlanStep *step, const char *why);
/* Skips every open step. */
void course_close(Course *course, const char *why);

/* Starts a step, or returns NULL. With `all_armed`, no more are about to become ready, so the
 * first of them is known. */
const PlanStep *course_start_next(Course *course, gboolean all_armed);
/* The caller tells of the new status, with its details. A step that is done may yet fail, if its
 * result cannot be saved. */
void course_finish(Course *course, const PlanStep *step, gboolean ok);
void course_retry(Course *course, const PlanStep *step);

/* The operator's controls. */
gboolean course_is_paused(const Course *course);
void course_pause(Course *course, const char *why);
void course_continue(Course *course);
/* Lets one step start while paused; NULL for the first that is ready. */
void course_allow(Course *course, const PlanStep *step);
void course_set_breakpoint(Course *course, const PlanStep *step, gboolean on);
void course_break_before_deletes(Course *course, gboolean on);
