/* The working state of forecast_plan(), shared by the files of this folder. */
#pragma once

#include "plan/choices.h"
#include "plan/hazard.h"
#include "review/forecast.h"
#include "review/forecast/precedence.h"
#include "steps/sequence.h"

/* Each row has these nodes in the graph. */
typedef enum {
    HALF_REMOVE,
    HALF_ADOPT,
    HALF_APPLY,
    HALF_COUNT,
} Half;

typedef struct {
    Foreign *foreign; /* A copy of the stated one, which the decisions change. */
    Plan *plan;       /* Its plan. */
    Choices *choices;
    const Catalog *catalog;
    Dag *dag;
    NodeStep *nodes;
    Precedence *precedence; /* Of the finished graph; made when first needed. */
} Forecast;

static inline guint half_of(const PlanResource *row, Half half)
{
    return row->index * HALF_COUNT + half;
}

static inline gboolean goes_down(const Forecast *forecast, const PlanResource *row)
{
    return row->strategy == STRATEGY_DELETE_FIRST && row->action == ACTION_REPLACE &&
           !foreign_item(forecast->foreign, row)->keeps_old;
}

/* forecast.c: for each row by index, a GPtrArray of the rows that `edges` leads to it from. */
GPtrArray *forecast_reverse(const Forecast *forecast,
                            GPtrArray *(*edges)(const Forecast *, const PlanResource *));

/* edits.c: --rename, --ignore and --replace, and what no longer changes downstream. */
void edit_rename(ForeignItem *item, const ForeignItem *old);
void edits_apply(Forecast *forecast);
/* Takes back what changed only on account of the rows in `queue`, which it adds to. */
void edits_calm_downstream(Forecast *forecast, GPtrArray *queue);
/* The rows that its causes lead to. */
GPtrArray *upstream_rows(const Forecast *forecast, const PlanResource *row);

/* targets.c: --target and --exclude. */
void targets_apply(Forecast *forecast);

/* strategies.c: the order of each replace. */
gboolean strategies_settle(Forecast *forecast, GError **error);

/* order.c: fills in the graph and its nodes. */
gboolean order_steps(Forecast *forecast, GError **error);
/* Whether one node is sure to finish before the other starts. */
gboolean order_ensures(Forecast *forecast, guint earlier, guint later);

/* risks.c */
void risks_find(Forecast *forecast);

/* clashes.c: gives each item its keys. */
void clashes_find_keys(Foreign *stated, const Catalog *catalog);
/* Collisions; it also finds the deletes that could be renames. */
void clashes_find(Forecast *forecast);
