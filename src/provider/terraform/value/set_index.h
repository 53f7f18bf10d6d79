/* The items of a set, grouped so that pairing them with those of another large set does not compare
 * each with each. They are grouped by every part, at any depth, that all items of both sets have,
 * and that is exact in all that are sought. */
#pragma once

#include "provider/terraform/value/shape.h"

typedef struct TfSetIndex TfSetIndex;

/* Whether this part of a sought item pairs only with its equal. `shape` may be NULL. */
typedef gboolean (*TfExactTest)(const TfShape *shape, const Value *part);

/* `items` must outlive it. */
TfSetIndex *tf_set_index_new(const TfShape *element, const Value *items, const Value *sought,
                             TfExactTest is_exact);
void tf_set_index_free(TfSetIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfSetIndex, tf_set_index_free)

/* In their order, every item that may pair with `item`, which is one of those sought, and perhaps
 * others. A scalar pairs only with its equal. The caller may remove those that it has paired. */
GQueue *tf_set_index_candidates(TfSetIndex *index, const Value *item);
