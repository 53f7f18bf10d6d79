/* Another tool's plan as it was stated: what the readers make, and a forecast starts from. */
#pragma once

#include "plan/plan.h"

/* What is known of a resource beyond its row. Any value or array may be NULL. */
typedef struct {
    PlanResource *row;
    Value *before, *after;    /* The two sides of its diff. */
    Value *old_state;         /* All the properties of the old object. */
    GPtrArray *lesser_causes; /* Of a replace: the Causes of the changes that do not force it. */
    GPtrArray *held;          /* The rows that the old object depends on. */
    GPtrArray *siblings;      /* The rows of all instances of its block. */
    GPtrArray *old_keys, *new_keys;          /* The UniqueKeys of `old_state` and of `after`. */
    const char *old_provider, *new_provider; /* Interned; NULL where the plan does not say. */
    gboolean keeps_old;                      /* A replace that forgets the old object. */
    gboolean adopts_new;                     /* A replace that imports or reads the new one. */
    gboolean unmanaged;                      /* The tool only reads it. */
    gboolean edited;                         /* By a decision, so that `new_keys` is out of date. */
} ForeignItem;

typedef struct {
    Plan *plan; /* Unsealed, with no steps. Its hazards are about the whole, and name no row. */
    GPtrArray *items;       /* ForeignItem, by its row's index. */
    gboolean is_catalogued; /* Its items have their keys, and its rows say if they hold data. */
} Foreign;

Foreign *foreign_new(Tool tool, const char *project, const char *stack);
void foreign_free(Foreign *foreign);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Foreign, foreign_free)

ForeignItem *foreign_add(Foreign *foreign, const char *urn, const char *name, const char *type,
                         Action action);
/* Shares its values and arrays, but has no dependencies and holds nothing. */
ForeignItem *foreign_add_copy(Foreign *foreign, const ForeignItem *source);
ForeignItem *foreign_item(const Foreign *foreign, const PlanResource *row);

/* Whether it exists before the run, and after it. */
gboolean row_has_old(const PlanResource *row);
gboolean row_has_new(const PlanResource *row);
/* Leaves each of the rows once, in its first place, and `self` out. */
void rows_tidy(GPtrArray *rows, const PlanResource *self);
