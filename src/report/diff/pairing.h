/* Which item of a list became which item of another. */
#pragma once

#include "base/value.h"
#include "report/diff/match.h"

typedef struct {
    const Value *before, *after;
    guint *sources; /* For each item of `after`, its index in `before`, or NO_MATCH. */
    guint *targets; /* The reverse. */
} Pairing;

/* Pairs equal items, then those with the same name. */
Pairing pairing_new(const Value *before, const Value *after);
/* Also pairs those left that look like edits of each other. */
void pairing_guess(Pairing *pairing);
void pairing_clear(Pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)

/* The value of the field that names a list's item, such as `name` or `Sid`; or NULL. */
const Value *item_name(const Value *item);
