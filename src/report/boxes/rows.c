#include "report/boxes/diagram.h"

#include <math.h>

/* Too small for any position to outweigh a difference between barycentres. */
#define TIE_BREAK 1e-6

int slot_exit(const Slot *slot)
{
    return slot->top + (slot->framed ? 1 : 0);
}

int slot_entry(const Diagram *diagram, const Slot *slot, guint net)
{
    int row = slot_exit(slot);
    FOR_EACH_IN (other, slot->inputs)
        row += diagram->slots[other].position < diagram->slots[net].position;
    return row;
}

static int rank_height(const Diagram *diagram, guint rank)
{
    int height = 0;
    FOR_EACH_IN (slot, diagram->ranks[rank].slots)
        height += diagram->slots[slot].height;
    return height;
}

static double barycentre(const Diagram *diagram, const Slot *slot, Direction towards)
{
    Set neighbours = towards == UPSTREAM ? slot->previous : slot->next;
    double sum = 0;
    FOR_EACH_IN (neighbour, neighbours)
        sum += diagram->slots[neighbour].position;
    return neighbours ? sum / __builtin_popcountll(neighbours) : slot->position;
}

/* Orders a rank by where its neighbours are. Ties stay as they were. */
static void sort_rank(Diagram *diagram, guint rank, Direction towards)
{
    Set slots = diagram->ranks[rank].slots;
    double keys[MAX_SLOTS] = {0};
    FOR_EACH_IN (index, slots) {
        const Slot *slot = &diagram->slots[index];
        keys[index] = barycentre(diagram, slot, towards) + slot->position * TIE_BREAK;
    }
    FOR_EACH_IN (index, slots) {
        diagram->slots[index].position = 0;
        FOR_EACH_IN (other, slots)
            diagram->slots[index].position += keys[other] < keys[index];
    }
}

static void sweep_outwards(Diagram *diagram)
{
    for (guint rank = diagram->centre_rank; rank-- > 0;)
        sort_rank(diagram, rank, DOWNSTREAM);
    for (guint rank = diagram->centre_rank + 1; rank < diagram->rank_count; rank++)
        sort_rank(diagram, rank, UPSTREAM);
}

static void sweep_inwards(Diagram *diagram)
{
    for (guint rank = 1; rank < diagram->centre_rank; rank++)
        sort_rank(diagram, rank, UPSTREAM);
    for (guint rank = diagram->rank_count - 1; rank-- > diagram->centre_rank + 1;)
        sort_rank(diagram, rank, DOWNSTREAM);
}

/* The top at which a slot's lines towards the centre would be straightest. */
static double ideal_top(const Diagram *diagram, const Slot *slot)
{
    gboolean upstream = slot->rank < diagram->centre_rank;
    Set neighbours = upstream ? slot->next : slot->previous;
    double slope = 0;
    FOR_EACH_IN (index, neighbours) {
        const Slot *other = &diagram->slots[index];
        slope += upstream ? slot_entry(diagram, other, slot->net) - slot_exit(slot)
                          : slot_exit(other) - slot_entry(diagram, slot, other->net);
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
static void pack_rank(Diagram *diagram, guint rank, int height, int bias)
{
    guint from_top[MAX_SLOTS] = {0};
    FOR_EACH_IN (index, diagram->ranks[rank].slots)
        from_top[diagram->slots[index].position] = index;
    guint count = __builtin_popcountll(diagram->ranks[rank].slots);
    Cluster clusters[MAX_SLOTS];
    guint cluster_count = 0;
    int packed = 0;
    for (guint i = 0; i < count; i++) {
        Slot *slot = &diagram->slots[from_top[i]];
        slot->top = packed;
        Cluster cluster = {1, ideal_top(diagram, slot) - packed};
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
            diagram->slots[from_top[slot]].top += CLAMP(shift, 0, height - packed);
    }
}

/* Where two nets would overlap, moving the rank by a row usually parts them. */
static gboolean place_rank(Diagram *diagram, guint rank, int height)
{
    static const int BIASES[] = {0, 1, -1, 2, -2};
    for (guint i = 0; i < G_N_ELEMENTS(BIASES); i++) {
        pack_rank(diagram, rank, height, BIASES[i]);
        if (diagram_route(diagram, rank < diagram->centre_rank ? rank : rank - 1))
            return TRUE;
    }
    return FALSE;
}

gboolean diagram_place(Diagram *diagram, int height)
{
    for (guint rank = 0; rank < diagram->rank_count; rank++) {
        if (rank_height(diagram, rank) > height)
            return FALSE;
        guint position = 0;
        FOR_EACH_IN (slot, diagram->ranks[rank].slots)
            diagram->slots[slot].position = position++;
    }
    sweep_outwards(diagram);
    sweep_inwards(diagram);
    sweep_outwards(diagram);

    diagram->slots[0].top = (height - diagram->slots[0].height) / 2;
    for (guint rank = diagram->centre_rank; rank-- > 0;) {
        if (!place_rank(diagram, rank, height))
            return FALSE;
    }
    for (guint rank = diagram->centre_rank + 1; rank < diagram->rank_count; rank++) {
        if (!place_rank(diagram, rank, height))
            return FALSE;
    }
    return TRUE;
}
