#include "steps/sequence.h"

#include "base/each.h"

typedef struct {
    guint node;
    Action op;
    guint wave;
    GArray *waits; /* Wait, by node, for steps only. */
} Slot;

static void slot_clear(gpointer slot)
{
    g_clear_pointer(&((Slot *)slot)->waits, g_array_unref);
}

typedef struct {
    const Dag *dag;
    const NodeStep *nodes;
    Slot *slots;       /* By node. */
    guint *counted_by; /* For each node, 1 + the last node whose waits took it in. */
} Sequence;

static void add_wait(Sequence *sequence, Slot *slot, guint earlier, WaitReason reason)
{
    if (sequence->counted_by[earlier] == slot->node + 1)
        return;
    sequence->counted_by[earlier] = slot->node + 1;
    if (!slot->waits)
        slot->waits = g_array_new(FALSE, FALSE, sizeof(Wait));
    g_array_append_vals(slot->waits, &(Wait){earlier, reason}, 1);
    slot->wave = MAX(slot->wave, sequence->slots[earlier].wave + 1);
}

static void gather_waits(Sequence *sequence, Slot *slot)
{
    for (const Edge *edge = NULL; (edge = dag_in(sequence->dag, slot->node, edge));) {
        const Slot *earlier = &sequence->slots[edge->from];
        if (earlier->op != ACTION_SAME)
            add_wait(sequence, slot, edge->from, edge->reason);
        for (guint i = 0; earlier->op == ACTION_SAME && earlier->waits && i < earlier->waits->len;
             i++)
            add_wait(sequence, slot, g_array_index(earlier->waits, Wait, i).step, edge->reason);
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

static void place_nodes(Sequence *sequence, const guint *order, gboolean last, guint *waves)
{
    guint first_wave = *waves + 1;
    for (guint i = 0; i < sequence->dag->node_count; i++) {
        Slot *slot = &sequence->slots[order[i]];
        if (sequence->nodes[order[i]].last != last)
            continue;
        *slot = (Slot){order[i], sequence->nodes[order[i]].op, first_wave, NULL};
        /* A late node that is no step leads to none, unless it is a protected resource's. */
        if (!last || slot->op != ACTION_SAME)
            gather_waits(sequence, slot);
        if (slot->op != ACTION_SAME)
            *waves = MAX(*waves, slot->wave);
    }
}

static int compare_slots(gconstpointer left, gconstpointer right)
{
    const Slot *a = *(const Slot *const *)left;
    const Slot *b = *(const Slot *const *)right;
    return a->wave != b->wave ? (int)a->wave - (int)b->wave : (int)a->node - (int)b->node;
}

static int compare_waits(gconstpointer left, gconstpointer right)
{
    return (int)((const Wait *)left)->step - (int)((const Wait *)right)->step;
}

static void add_step(Plan *plan, const NodeStep *node, Slot *slot, guint *step_ids)
{
    PlanStep *step = plan_add_step(plan, node->op, node->resource);
    step_ids[slot->node] = step->id;
    step->last = node->last;
    step->wave = slot->wave;
    step->no_call = node->no_call;
    step->after = g_steal_pointer(&slot->waits);
    if (!step->after)
        return;
    for (guint i = 0; i < step->after->len; i++) {
        Wait *wait = &g_array_index(step->after, Wait, i);
        wait->step = step_ids[wait->step];
    }
    g_array_sort(step->after, compare_waits);
}

void sequence_graph(Plan *plan, const Dag *dag, const NodeStep *nodes)
{
    guint count = dag->node_count;
    g_autoptr(GArray) slots = g_array_new(FALSE, TRUE, sizeof(Slot));
    g_array_set_clear_func(g_array_set_size(slots, count), slot_clear);
    g_autofree guint *counted_by = g_new0(guint, count);
    g_autofree guint *order = sort_nodes(dag);
    Sequence sequence = {dag, nodes, (Slot *)slots->data, counted_by};
    guint waves = 0;
    place_nodes(&sequence, order, FALSE, &waves);
    place_nodes(&sequence, order, TRUE, &waves);

    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint node = 0; node < count; node++)
        if (sequence.slots[node].op != ACTION_SAME)
            g_ptr_array_add(steps, &sequence.slots[node]);
    g_ptr_array_sort(steps, compare_slots);

    g_autofree guint *step_ids = g_new0(guint, count);
    FOR_EACH (Slot, slot, steps)
        add_step(plan, &nodes[slot->node], slot, step_ids);
}
