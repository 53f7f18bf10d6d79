/* The resources around one, that are most worth drawing. */
#pragma once

#include "plan/plan.h"

#define MAX_MEMBERS 64

/* A bit for each of up to 64 things. */
typedef guint64 Set;
#define SET_OF(index) ((Set)1 << (index))
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is declared. */
#define FOR_EACH_IN(index, set)                                         \
    for (Set index##_rest = (set), index = 0;                           \
         index##_rest && (index = __builtin_ctzll(index##_rest), TRUE); \
         index##_rest &= index##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum {
    UPSTREAM,
    DOWNSTREAM,
} Direction;

typedef struct {
    const PlanResource *resource;
    Set needs;     /* The members that it depends on. There are no cycles. */
    Set caused_by; /* The next member on the way to the root cause, if it is on that way. */
} NearResource;

typedef struct {
    guint all, changed;
} Tally;

typedef struct {
    NearResource members[MAX_MEMBERS]; /* The centre, and then the most important first. */
    guint count;
    guint order[MAX_MEMBERS]; /* Dependencies first. */
    Set upstream;             /* What the centre needs; all others but the centre need it. */
    Set cause;                /* On the way to the root cause. */
    Set blast;                /* Changed because the centre is. */
    const PlanResource *root; /* Of the centre's change, where that is another resource. */
    Tally totals[2];          /* All that lies in each Direction, members or not. */
} Neighbourhood;

void neighbourhood_find(Neighbourhood *out, const Plan *plan, const PlanResource *centre);
