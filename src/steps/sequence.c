/* Turns the finished graph into the plan's steps, in waves. */
#include "steps/schedule.h"

#include "base/each.h"

typedef struct {
    guint node;
    Action op;
    gboolean last;
    guint wave;
    GArray *waits; /* Wait, by node, for steps only. */
} Slot;

static void slot_clear(gpointer slot)
{
    g_clear_pointer(&((Slot *)slot)->waits, g_array_unref);
}

typedef struct {
    const Schedule *schedule;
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
    for (const Edge *edge = NULL; (edge = dag_in(sequence->schedule->dag, slot->node, edge));) {
        const Slot *earlier = &sequence->slots[edge->from];
        if (earlier->op != ACTION_SAME)
            add_wait(sequence, slot, edge->from, edge->reason);
        for (guint i = 0; earlier->op == ACTION_SAME && earlier->waits && i < earlier->waits->len;
             i++)
            add_wait(sequence, slot, g_array_index(earlier->waits, Wait, i).step, edge->reason);
    }
}

/* A protected resource has no steps: nothing may be done to it. */
static Action step_op(const Schedule *schedule, guint node)
{
    const Verdict *verdict = node_verdict(schedule, node);
    gboolean is_protected = verdict && row_of(schedule, verdict)->hazards & 1U << HAZARD_PROTECTED;
    return is_protected ? ACTION_SAME : node_op(schedule, node);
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
    const Schedule *schedule = sequence->schedule;
    guint first_wave = *waves + 1;
    for (guint i = 0; i < schedule->dag->node_count; i++) {
        Slot *slot = &sequence->slots[order[i]];
        if (schedule->early[order[i]] == last)
            continue;
        *slot = (Slot){order[i], step_op(schedule, order[i]), last, first_wave, NULL};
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

static gboolean calls_provider(const Verdict *verdict, Action op)
{
    if (verdict_is_patch(verdict))
        return op != ACTION_FORGET;
    if (op == ACTION_DELETE)
        return verdict_deletes_object(verdict) && !verdict->owner;
    return (op == ACTION_CREATE || op == ACTION_UPDATE) && (verdict->proposal || verdict->blind);
}

static void add_step(const Schedule *schedule, Slot *slot, guint *step_ids)
{
    const Verdict *verdict = node_verdict(schedule, slot->node);
    PlanStep *step = plan_add_step(schedule->plan, slot->op, row_of(schedule, verdict));
    step_ids[slot->node] = step->id;
    step->last = slot->last;
    step->wave = slot->wave;
    step->no_call = !calls_provider(verdict, slot->op);
    step->after = g_steal_pointer(&slot->waits);
    if (!step->after)
        return;
    for (guint i = 0; i < step->after->len; i++) {
        Wait *wait = &g_array_index(step->after, Wait, i);
        wait->step = step_ids[wait->step];
    }
    g_array_sort(step->after, compare_waits);
}

void sequence_steps(Schedule *schedule)
{
    guint count = schedule->dag->node_count;
    g_autoptr(GArray) slots = g_array_new(FALSE, TRUE, sizeof(Slot));
    g_array_set_clear_func(g_array_set_size(slots, count), slot_clear);
    g_autofree guint *counted_by = g_new0(guint, count);
    g_autofree guint *order = sort_nodes(schedule->dag);
    Sequence sequence = {schedule, (Slot *)slots->data, counted_by};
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
        add_step(schedule, slot, step_ids);
}
