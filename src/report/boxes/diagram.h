/* Boxes in ranks from left to right, and the lines between neighbouring ranks.
 *
 * No line suggests an edge that does not exist: slots share a line (a net) only if they lead to
 * just the same slots, and each net enters a box on a row of its own. */
#pragma once

#include "report/boxes/neighbourhood.h"

#define MAX_SLOTS 64
#define MAX_ROWS 64
#define BOX_HEIGHT 3

/* A member's box, or a dummy: the place where its longer edges pass through a rank. */
typedef struct {
    guint member;
    gboolean dummy;
    gboolean framed; /* Otherwise it takes one row. */
    guint rank;
    Set reaches;        /* The members that a line into this slot is for. */
    Set previous, next; /* Slots. */
    guint net;          /* The first slot whose `next` is the same. */
    Set inputs;         /* The nets that enter it. */
    guint position;     /* In its rank, from the top. */
    int top, height;
    guint track; /* Of a net: which of the vertical lines after its rank it takes. */
} Slot;

typedef struct {
    Set slots;
    guint tracks;
} Rank;

typedef struct {
    Set members;
    Slot slots[MAX_SLOTS];
    guint slot_count;
    Rank ranks[MAX_SLOTS];
    guint rank_count;
    guint centre_rank;
} Diagram;

/* Makes the slots for `members`, which include the centre. With `compact`, only a slot that needs
 * a frame has one. FALSE if there are too many, or one is cut off from the centre. */
gboolean diagram_rank(Diagram *diagram, const Neighbourhood *neighbourhood, Set members,
                      gboolean compact);
/* Gives slots their rows, and nets their tracks. FALSE if that cannot be done within `height`,
 * which is at most MAX_ROWS. */
gboolean diagram_place(Diagram *diagram, int height);
/* Assigns the tracks between `rank` and the next. FALSE if two nets would have to overlap. */
gboolean diagram_route(Diagram *diagram, guint rank);

/* The row on which lines leave a slot, and the one on which `net` enters it. */
int slot_exit(const Slot *slot);
int slot_entry(const Diagram *diagram, const Slot *slot, guint net);
