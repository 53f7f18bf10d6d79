#include "steps/sequence.h"

/* A node that is no step hands on up to this many waits. With more, it becomes a junction. */
#define MAX_HANDED_ON 100

typedef struct {
    guint first_wait, wait_count; /* In Sequence.waits. */
    guint wave;                   /* For a node that is no step, the latest that it waits for. */
    guint id;                     /* In the plan. */
    guint counted_by;             /* 1 + the last node whose waits took it in. */
} Slot;

typedef struct {
    const Dag *dag;
    const NodeStep *nodes;
    Slot *slots;   /* By node. */
    GArray *waits; /* Wait, for nodes. */
    guint waves;
} Sequence;

static gboolean is_step(const Sequence *sequence, guint node)
{
    return sequence->nodes[node].op != ACTION_SAME;
}

static gboolean is_junction(const Sequence *sequence, guint node)
{
    return !is_step(sequence, node) && sequence->slots[node].wait_count > MAX_HANDED_ON;
}

static const Wait *wait_at(const Sequence *sequence, const Slot *slot, guint index)
{
    return &g_array_index(sequence->waits, Wait, slot->first_wait + index);
}

static void add_wait(Sequence *sequence, guint node, guint earlier, WaitReason reason)
{
    Slot *slot = &sequence->slots[node];
    if (sequence->slots[earlier].counted_by == node + 1)
        return;
    sequence->slots[earlier].counted_by = node + 1;
    g_array_append_vals(sequence->waits, &(Wait){earlier, reason}, 1);
    slot->wait_count++;
    slot->wave = MAX(slot->wave, sequence->slots[earlier].wave);
}

static void gather_waits(Sequence *sequence, guint node)
{
    sequence->slots[node].first_wait = sequence->waits->len;
    for (const Edge *edge = NULL; (edge = dag_in(sequence->dag, node, edge));) {
        const Slot *earlier = &sequence->slots[edge->from];
        if (is_step(sequence, edge->from) || is_junction(sequence, edge->from)) {
            add_wait(sequence, node, edge->from, edge->reason);
            continue;
        }
        for (guint i = 0; i < earlier->wait_count; i++)
            add_wait(sequence, node, wait_at(sequence, earlier, i)->step, edge->reason);
    }
}

/* The nodes, each after all that it waits for. */
static guint *sort_nodes(const Dag *dag)
{
    g_autofree guint *component = dag_components(dag);
    guint *order = g_new0(guint, dag->node_count);
    for (guint node = 0; node < dag->node_count; node++)
        order[dag->node_count - 1 - component[node]] = node;
    return order;
}

/* Gives waits and waves to the early nodes, or to the `last` ones, after all waves so far. */
static void place_nodes(Sequence *sequence, const guint *order, gboolean last)
{
    guint waves_before = sequence->waves;
    for (guint i = 0; i < sequence->dag->node_count; i++) {
        guint node = order[i];
        /* A resource's late node that is no step leads to none, unless that is protected. */
        if (sequence->nodes[node].last != last ||
            (last && !is_step(sequence, node) && sequence->nodes[node].resource))
            continue;
        gather_waits(sequence, node);
        if (is_step(sequence, node)) {
            Slot *slot = &sequence->slots[node];
            slot->wave = MAX(slot->wave, waves_before) + 1;
            sequence->waves = MAX(sequence->waves, slot->wave);
        }
    }
}

static int compare_waves(gconstpointer left, gconstpointer right, gpointer data)
{
    const Slot *slots = data;
    return (int)slots[*(const guint *)left].wave - (int)slots[*(const guint *)right].wave;
}

/* The nodes that go into the plan, in the order of their ids. */
static GArray *number_nodes(Sequence *sequence, const guint *order)
{
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) junctions = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < sequence->dag->node_count; i++) {
        if (is_step(sequence, i))
            g_array_append_val(steps, i);
        if (is_junction(sequence, order[i]))
            g_array_append_val(junctions, order[i]);
    }
    g_array_sort_with_data(steps, compare_waves, sequence->slots);
    g_array_sort_with_data(junctions, compare_waves, sequence->slots);
    g_array_append_vals(steps, junctions->data, junctions->len);
    for (guint id = 0; id < steps->len; id++)
        sequence->slots[g_array_index(steps, guint, id)].id = id;
    return steps;
}

static void add_to_plan(Plan *plan, const Sequence *sequence, guint index)
{
    const NodeStep *node = &sequence->nodes[index];
    const Slot *slot = &sequence->slots[index];
    PlanStep *step = is_step(sequence, index) ? plan_add_step(plan, node->op, node->resource)
                                              : plan_add_junction(plan, node->resource);
    step->last = node->last;
    step->wave = slot->wave;
    step->no_call = node->no_call;
    step->wait_count = slot->wait_count;
    step->waits = g_new(Wait, slot->wait_count);
    for (guint i = 0; i < slot->wait_count; i++) {
        const Wait *wait = wait_at(sequence, slot, i);
        step->waits[i] = (Wait){sequence->slots[wait->step].id, wait->reason};
    }
}

void sequence_graph(Plan *plan, const Dag *dag, const NodeStep *nodes)
{
    g_autofree Slot *slots = g_new0(Slot, dag->node_count);
    g_autoptr(GArray) waits = g_array_sized_new(FALSE, FALSE, sizeof(Wait), dag->edges->len);
    g_autofree guint *order = sort_nodes(dag);
    Sequence sequence = {dag, nodes, slots, waits, 0};
    place_nodes(&sequence, order, FALSE);
    place_nodes(&sequence, order, TRUE);

    g_autoptr(GArray) numbered = number_nodes(&sequence, order);
    for (guint id = 0; id < numbered->len; id++)
        add_to_plan(plan, &sequence, g_array_index(numbered, guint, id));
}
