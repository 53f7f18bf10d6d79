#include "report/boxes/diagram.h"

typedef struct {
    Set users[MAX_MEMBERS]; /* The dependents that each member has an arrow to. */
    int ranks[MAX_MEMBERS]; /* The centre's is 0. */
} Skeleton;

/* Implied edges are left out, unless they are on the way to the root cause. */
static void find_users(Skeleton *skeleton, const Neighbourhood *neighbourhood, Set members)
{
    Set ancestors[MAX_MEMBERS] = {0};
    for (guint i = 0; i < neighbourhood->count; i++) {
        guint index = neighbourhood->order[i];
        const NearResource *member = &neighbourhood->members[index];
        Set direct = members & SET_OF(index) ? member->needs & members : 0;
        FOR_EACH_IN (dependency, direct)
            ancestors[index] |= ancestors[dependency];
        FOR_EACH_IN (dependency, direct & (~ancestors[index] | member->caused_by))
            skeleton->users[dependency] |= SET_OF(index);
        ancestors[index] |= direct;
    }
}

/* Each member's rank is its longest path from the centre. FALSE if one has no such path. */
static gboolean find_ranks(Skeleton *skeleton, const Neighbourhood *neighbourhood, Set members)
{
    int *ranks = skeleton->ranks;
    Set connected = SET_OF(0);
    for (guint i = neighbourhood->count; i-- > 0;) {
        guint member = neighbourhood->order[i];
        if (!(neighbourhood->upstream & SET_OF(member)))
            continue;
        FOR_EACH_IN (user, skeleton->users[member] & connected) {
            ranks[member] = MIN(ranks[member], ranks[user] - 1);
            connected |= SET_OF(member);
        }
    }
    for (guint i = 0; i < neighbourhood->count; i++) {
        guint member = neighbourhood->order[i];
        if (!(connected & ~neighbourhood->upstream & SET_OF(member)))
            continue;
        FOR_EACH_IN (user, skeleton->users[member]) {
            ranks[user] = MAX(ranks[user], ranks[member] + 1);
            connected |= SET_OF(user);
        }
    }
    return connected == members;
}

static guint add_slot(Diagram *diagram, Slot slot)
{
    guint index = diagram->slot_count++;
    diagram->slots[index] = slot;
    diagram->ranks[slot.rank].slots |= SET_OF(index);
    diagram->rank_count = MAX(diagram->rank_count, slot.rank + 1);
    return index;
}

static void link_slots(Diagram *diagram, guint from, guint to)
{
    diagram->slots[from].next |= SET_OF(to);
    diagram->slots[to].previous |= SET_OF(from);
}

/* All the longer edges from one member share a chain of dummies. */
static gboolean add_edges(Diagram *diagram, const guint *slot_of, guint member, Set users)
{
    for (guint from = slot_of[member];;) {
        guint rank = diagram->slots[from].rank + 1;
        FOR_EACH_IN (user, users) {
            if (diagram->slots[slot_of[user]].rank != rank)
                continue;
            link_slots(diagram, from, slot_of[user]);
            users &= ~SET_OF(user);
        }
        if (!users || diagram->slot_count == MAX_SLOTS || rank >= diagram->rank_count)
            return !users;
        guint dummy = add_slot(
            diagram, (Slot){.member = member, .dummy = TRUE, .rank = rank, .reaches = users});
        link_slots(diagram, from, dummy);
        from = dummy;
    }
}

static void find_nets(Diagram *diagram)
{
    for (guint i = 0; i < diagram->slot_count; i++) {
        Slot *slot = &diagram->slots[i];
        while (diagram->slots[slot->net].next != slot->next)
            slot->net++;
        FOR_EACH_IN (next, slot->next)
            diagram->slots[next].inputs |= SET_OF(slot->net);
    }
}

static void size_slot(Slot *slot, const Neighbourhood *neighbourhood, gboolean compact)
{
    gboolean root = neighbourhood->members[slot->member].resource == neighbourhood->root;
    int inputs = __builtin_popcountll(slot->inputs);
    slot->framed = !slot->dummy && (!compact || slot->member == 0 || root || inputs > 1);
    slot->height = slot->framed ? MAX(BOX_HEIGHT, inputs + 2) : 1;
}

gboolean diagram_rank(Diagram *diagram, const Neighbourhood *neighbourhood, Set members,
                      gboolean compact)
{
    Skeleton skeleton = {0};
    find_users(&skeleton, neighbourhood, members);
    if (!find_ranks(&skeleton, neighbourhood, members))
        return FALSE;

    int lowest = 0;
    FOR_EACH_IN (member, members)
        lowest = MIN(lowest, skeleton.ranks[member]);
    *diagram = (Diagram){.members = members, .centre_rank = -lowest};
    guint slot_of[MAX_MEMBERS] = {0};
    FOR_EACH_IN (member, members) {
        guint rank = skeleton.ranks[member] - lowest;
        slot_of[member] =
            add_slot(diagram, (Slot){.member = member, .rank = rank, .reaches = SET_OF(member)});
    }
    FOR_EACH_IN (member, members) {
        if (!add_edges(diagram, slot_of, member, skeleton.users[member]))
            return FALSE;
    }
    find_nets(diagram);
    for (guint i = 0; i < diagram->slot_count; i++)
        size_slot(&diagram->slots[i], neighbourhood, compact);
    return TRUE;
}
