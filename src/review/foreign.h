/* Another tool's plan, as that tool stated it: what the readers make, and a forecast starts from.
 */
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
    const char *old_provider, *new_provider; /* Interned; NULL where the plan does not say. */
    gboolean keeps_old;                      /* A replace that forgets the old object. */
    gboolean adopts_new;                     /* A replace that imports or reads the new one. */
    gboolean unmanaged;                      /* The tool only reads it. */
} Item;

typedef struct {
    Plan *plan; /* Unsealed, with no steps. Its hazards are about the whole, and name no row. */
    GPtrArray *items; /* Item, by its row's index. */
} Foreign;

Foreign *foreign_new(Tool tool, const char *project, const char *stack);
void foreign_free(Foreign *foreign);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Foreign, foreign_free)

Item *foreign_add(Foreign *foreign, const char *urn, const char *name, const char *type,
                  Action action);
Item *foreign_item(const Foreign *foreign, const PlanResource *row);

/* Whether it exists before the run, and after it. */
gboolean row_has_old(const PlanResource *row);
gboolean row_has_new(const PlanResource *row);
/* Leaves each of the rows once, in its first place, and `self` out. */
void rows_tidy(GPtrArray *rows, const PlanResource *self);

/* Whether the two differ only as providers spell "not set": null in place of "", 0, [] or {}. */
gboolean values_differ_in_spelling(const Value *before, const Value *after);
/* Narrows two versions of a value to the first scalars in which they differ. */
void narrow_to_difference(const Value **before, const Value **after);
/* `path changed WHERE, "a" → "b"`, with secrets masked. Call it once all secrets are known. */
char *describe_change(const char *path, const char *where, const Value *before, const Value *after);

/* Reading a document, in which anything may be missing or of the wrong kind. */
const char *text_in(const Value *map, const char *key);
gboolean text_is(const Value *map, const char *key, const char *text);

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declaration. */
#define FOR_EACH_VALUE(item, container)                                         \
    for (guint item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (const Value *item = NULL; (item = value_at((container), item##_index)); item##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */
