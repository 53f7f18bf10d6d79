/* The rows of the Steps pane: steps by wave, with what is down at each. */
#pragma once

#include "plan/outage.h"
#include "ui/model/filter.h"

#define MAX_SPANS 8

typedef enum {
    SHIFT_NONE,
    SHIFT_EARLIER,
    SHIFT_LATER,
    SHIFT_NEW,
} Shift;

typedef struct {
    const PlanStep *step;
    Shift shift; /* By the last decision. */
    guint down;  /* Resources that are down after it. */
    /* The resource whose outage each column shows, from its delete to its create; or NULL. */
    const PlanResource *spans[MAX_SPANS];
} Moment;

typedef struct {
    GArray *moments;    /* Moment. */
    int *row_of;        /* By step id; -1 if it is filtered out. */
    int span_count;     /* Columns in use. */
    gboolean overflows; /* At times more is down than has a column. */
    guint shifted;
    int name_width;
} Timeline;

/* How each step of `plan`, by id, has moved since `before`. */
Shift *shifts_new(const Plan *plan, const Plan *before);

/* `shifts` may be NULL. */
Timeline *timeline_new(const Plan *plan, const Shift *shifts, Filter filter);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
/* NULL past either end. */
const Moment *timeline_at(const Timeline *timeline, int row);

/* Its step that does `op`, or NULL. `resource` may be NULL. */
const PlanStep *resource_step(const PlanResource *resource, Action op);
/* The resource in `plan` that is `resource` of another plan, or NULL. */
const PlanResource *resource_in(const Plan *plan, const PlanResource *resource);

/* Mark a span's beginning, middle or end; " " if `resource` is NULL. */
const char *moment_span_glyph(const Moment *moment, const PlanResource *resource);
