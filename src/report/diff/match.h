/* Pairs the items of two sequences, in time that grows about as their length does.
 *
 * A matching is an array that gives, for each item of `after`, its index in `before`. */
#pragma once

#include <glib.h>

#define NO_MATCH G_MAXUINT

typedef struct {
    const GPtrArray *before, *after;
    GHashFunc hash;
    GEqualFunc equal;
} Sequences;

/* Equal items that keep their order: as many as there are, unless the difference is huge. */
guint *match_in_order(const Sequences *sequences);
/* Adds to `matching` the equal items that it lacks, wherever they are. Skips NULL items. */
void match_anywhere(const Sequences *sequences, guint *matching);
/* Cuts `matching` down to the most pairs that keep their order. */
void match_drop_moves(guint *matching, guint count);
/* For each item of `before`, its index in `after`. */
guint *match_reverse(const guint *matching, guint after_count, guint before_count);
