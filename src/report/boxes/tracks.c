#include "report/boxes/diagram.h"

/* The rows on which a net meets the ranks on its left and its right. */
typedef struct {
    Set exits, entries;
} Net;

/* Every row from its first to its last. */
static Set net_span(const Net *net)
{
    Set rows = net->exits | net->entries;
    return (G_MAXUINT64 >> __builtin_clzll(rows)) & (G_MAXUINT64 << __builtin_ctzll(rows));
}

/* Nets that run the same way cross least when the one furthest along turns first. */
static int net_precedence(const Net *net)
{
    int row = __builtin_ctzll(net->exits);
    return net->entries > net->exits ? row : -row;
}

/* A net that enters on the row where another leaves must turn after it. MAX_SLOTS if all must. */
static guint next_net(const Net *nets, Set waiting)
{
    Set exits = 0;
    FOR_EACH_IN (net, waiting)
        exits |= nets[net].exits;
    guint best = MAX_SLOTS;
    FOR_EACH_IN (net, waiting) {
        if (nets[net].entries & exits & ~nets[net].exits)
            continue;
        if (best == MAX_SLOTS || net_precedence(&nets[net]) > net_precedence(&nets[best]))
            best = net;
    }
    return best;
}

gboolean diagram_route(Diagram *diagram, guint rank)
{
    Net nets[MAX_SLOTS] = {0};
    Set all = 0;
    FOR_EACH_IN (index, diagram->ranks[rank].slots) {
        const Slot *slot = &diagram->slots[index];
        nets[slot->net].exits |= SET_OF(slot_exit(slot));
        FOR_EACH_IN (next, slot->next)
            nets[slot->net].entries |=
                SET_OF(slot_entry(diagram, &diagram->slots[next], slot->net));
        all |= slot->next ? SET_OF(slot->net) : 0;
    }
    diagram->ranks[rank].tracks = 0;
    for (Set done = 0; done != all;) {
        guint net = next_net(nets, all & ~done);
        if (net == MAX_SLOTS)
            return FALSE;
        guint track = 0;
        FOR_EACH_IN (other, done) {
            if (net_span(&nets[net]) & net_span(&nets[other]))
                track = MAX(track, diagram->slots[other].track + 1);
        }
        diagram->slots[net].track = track;
        diagram->ranks[rank].tracks = MAX(diagram->ranks[rank].tracks, track + 1);
        done |= SET_OF(net);
    }
    return TRUE;
}
