#include "report/boxes/layout.h"

#include <math.h>

/* Too small for any position to outweigh a difference between barycentres. */
#define TIE_BREAK 1e-6

int slot_exit(const Slot *slot)
{
    return slot->top + (slot->framed ? 1 : 0);
}

int slot_entry(const Layout *layout, const Slot *slot, guint net)
{
    int row = slot_exit(slot);
    FOR_EACH_IN (other, slot->inputs)
        row += layout->slots[other].position < layout->slots[net].position;
    return row;
}

static int rank_height(const Layout *layout, guint rank)
{
    int height = 0;
    FOR_EACH_IN (slot, layout->ranks[rank].slots)
        height += layout->slots[slot].height;
    return height;
}

static double barycentre(const Layout *layout, const Slot *slot, Direction towards)
{
    Set neighbours = towards == UPSTREAM ? slot->previous : slot->next;
    double sum = 0;
    FOR_EACH_IN (neighbour, neighbours)
        sum += layout->slots[neighbour].position;
    return neighbours ? sum / __builtin_popcountll(neighbours) : slot->position;
}

/* Orders a rank by where its neighbours are. Ties stay as they were. */
static void sort_rank(Layout *layout, guint rank, Direction towards)
{
    Set slots = layout->ranks[rank].slots;
    double keys[MAX_SLOTS] = {0};
    FOR_EACH_IN (index, slots) {
        const Slot *slot = &layout->slots[index];
        keys[index] = barycentre(layout, slot, towards) + slot->position * TIE_BREAK;
    }
    FOR_EACH_IN (index, slots) {
        layout->slots[index].position = 0;
        FOR_EACH_IN (other, slots)
            layout->slots[index].position += keys[other] < keys[index];
    }
}

static void sweep_outwards(Layout *layout)
{
    for (guint rank = layout->centre_rank; rank-- > 0;)
        sort_rank(layout, rank, DOWNSTREAM);
    for (guint rank = layout->centre_rank + 1; rank < layout->rank_count; rank++)
        sort_rank(layout, rank, UPSTREAM);
}

static void sweep_inwards(Layout *layout)
{
    for (guint rank = 1; rank < layout->centre_rank; rank++)
        sort_rank(layout, rank, UPSTREAM);
    for (guint rank = layout->rank_count - 1; rank-- > layout->centre_rank + 1;)
        sort_rank(layout, rank, DOWNSTREAM);
}

/* The top at which a slot's lines towards the centre would be straightest. */
static double ideal_top(const Layout *layout, const Slot *slot)
{
    gboolean upstream = slot->rank < layout->centre_rank;
    Set neighbours = upstream ? slot->next : slot->previous;
    double slope = 0;
    FOR_EACH_IN (index, neighbours) {
        const Slot *other = &layout->slots[index];
        slope += upstream ? slot_entry(layout, other, slot->net) - slot_exit(slot)
                          : slot_exit(other) - slot_entry(layout, slot, other->net);
    }
    return slot->top + slope / MAX(1, __builtin_popcountll(neighbours));
}

/* Slots that touch, and move as one. */
typedef struct {
    guint count;
    double shift_sum; /* Of the distances that each would like to be from the top-most packing. */
} Cluster;

static double cluster_shift(const Cluster *cluster)
{
    return cluster->shift_sum / cluster->count;
}

/* Puts each slot as near as it can be to `bias` rows below its ideal. */
static void pack_rank(Layout *layout, guint rank, int height, int bias)
{
    guint from_top[MAX_SLOTS] = {0};
    FOR_EACH_IN (index, layout->ranks[rank].slots)
        from_top[layout->slots[index].position] = index;
    guint count = __builtin_popcountll(layout->ranks[rank].slots);
    Cluster clusters[MAX_SLOTS];
    guint cluster_count = 0;
    int packed = 0;
    for (guint i = 0; i < count; i++) {
        Slot *slot = &layout->slots[from_top[i]];
        slot->top = packed;
        Cluster cluster = {1, ideal_top(layout, slot) - packed};
        packed += slot->height;
        while (cluster_count > 0 &&
               cluster_shift(&clusters[cluster_count - 1]) > cluster_shift(&cluster)) {
            cluster.count += clusters[--cluster_count].count;
            cluster.shift_sum += clusters[cluster_count].shift_sum;
        }
        clusters[cluster_count++] = cluster;
    }
    for (guint i = 0, slot = 0; i < cluster_count; i++) {
        int shift = (int)floor(cluster_shift(&clusters[i]) + 0.5) + bias;
        for (guint end = slot + clusters[i].count; slot < end; slot++)
            layout->slots[from_top[slot]].top += CLAMP(shift, 0, height - packed);
    }
}

/* Where two nets would overlap, moving the rank by a row usually parts them. */
static gboolean place_rank(Layout *layout, guint rank, int height)
{
    static const int BIASES[] = {0, 1, -1, 2, -2};
    for (guint i = 0; i < G_N_ELEMENTS(BIASES); i++) {
        pack_rank(layout, rank, height, BIASES[i]);
        if (layout_route(layout, rank < layout->centre_rank ? rank : rank - 1))
            return TRUE;
    }
    return FALSE;
}

gboolean layout_place(Layout *layout, int height)
{
    for (guint rank = 0; rank < layout->rank_count; rank++) {
        if (rank_height(layout, rank) > height)
            return FALSE;
        guint position = 0;
        FOR_EACH_IN (slot, layout->ranks[rank].slots)
            layout->slots[slot].position = position++;
    }
    sweep_outwards(layout);
    sweep_inwards(layout);
    sweep_outwards(layout);

    layout->slots[0].top = (height - layout->slots[0].height) / 2;
    for (guint rank = layout->centre_rank; rank-- > 0;) {
        if (!place_rank(layout, rank, height))
            return FALSE;
    }
    for (guint rank = layout->centre_rank + 1; rank < layout->rank_count; rank++) {
        if (!place_rank(layout, rank, height))
            return FALSE;
    }
    return TRUE;
}
