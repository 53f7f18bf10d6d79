/* The working state of steps_plan(), shared by the files of this folder.
 *
 * Each verdict has three nodes in a graph. A node that is no step only passes order along, such as
 * from a changed resource, through an unchanged one, to what depends on that. */
#pragma once

#include "plan/hazard.h"
#include "steps/sequence.h"
#include "steps/steps.h"

typedef enum {
    PART_REMOVE, /* Its delete or forget. */
    PART_ADOPT,  /* Its import. */
    PART_APPLY,  /* Its create, update or read: after this, it can be used. */
    PART_COUNT,
} NodePart;

typedef struct {
    Plan *plan;
    const Assessment *assessment;
    const GPtrArray *verdicts;
    const Choices *choices;
    GHashTable *taken_down;
    guint node_count;
    NodeStep *nodes;
    Dag *dag;
    GHashTable *deadlocked; /* The Collisions that no order resolves. */
    gboolean *early;        /* For each node: some create or update waits for it. */
} Schedule;

static inline guint node_of(const Verdict *verdict, NodePart part)
{
    return verdict->index * PART_COUNT + part;
}

/* After those come the relays, through which many steps wait for many. The first is the barrier,
 * which the creates wait for behind the deletes that the operator moved ahead. */
static inline guint barrier_node(const Schedule *schedule)
{
    return schedule->verdicts->len * PART_COUNT;
}

/* The relay for the decision at `index`. */
static inline guint relay_node(const Schedule *schedule, guint index)
{
    return barrier_node(schedule) + 1 + index;
}

static inline Action node_op(const Schedule *schedule, guint node)
{
    return schedule->nodes[node].op;
}

static inline PlanResource *row_of(const Schedule *schedule, const Verdict *verdict)
{
    return schedule->plan->resources->pdata[verdict->index];
}

/* nodes.c */
/* Fills in `node_count` and `nodes`. */
void nodes_make(Schedule *schedule);
/* NULL for a relay. */
const Verdict *node_verdict(const Schedule *schedule, guint node);
/* The step that gives up the key of a collision. */
guint node_releasing(const Collision *collision);
Strategy operator_strategy(const Schedule *schedule, const Verdict *verdict);
/* Whether it is a plain delete that the operator has put before the creates. */
gboolean is_moved_ahead(const Schedule *schedule, const Verdict *verdict);
gboolean is_replaced_delete_first(const Schedule *schedule, const Verdict *verdict);
/* Whether the operator says that a collision is none. */
gboolean is_overruled(const Schedule *schedule, const Collision *collision);
/* Whether something early, beside its own create, waits for the verdict's delete. */
gboolean delete_is_awaited(const Schedule *schedule, const Verdict *verdict);

/* strategy.c: each replace's order. */
void strategies_choose(Schedule *schedule);
void strategy_set(Schedule *schedule, const Verdict *verdict, Strategy strategy, ChosenBy by,
                  const Verdict *chosen_for);

/* cascade.c: makes delete-first all that holds such a replace, and adds to `taken_down`. */
void cascade_spread(Schedule *schedule);

/* edges.c: what waits for what, strongest first. */
void edges_add_required(Schedule *schedule);
void edges_add_detaching(Schedule *schedule);
void edges_add_patient(Schedule *schedule);

/* loops.c: sets `out_reordered` if it changed a strategy, so that the graph is out of date. */
gboolean loops_break(Schedule *schedule, gboolean *out_reordered, GError **error);
/* The refusal of a decision, with the shortest cycle through `closing`. Returns FALSE. */
gboolean loops_refuse(const Schedule *schedule, const Edge *closing, const Decision *decision,
                      GError **error);

/* moves.c: the steps that the operator moved. */
gboolean moves_apply(Schedule *schedule, GError **error);

/* hazards.c and collision_hazards.c: what the finished graph puts at risk. */
void hazards_find(Schedule *schedule);
void hazards_find_collisions(Schedule *schedule);
