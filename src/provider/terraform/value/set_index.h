/* The items of a set, grouped by some of their members, so that pairing the items of two large sets
 * does not compare each with each. */
#pragma once

#include "provider/terraform/value/shape.h"

typedef struct TfSetIndex TfSetIndex;

/* Whether two items can be a pair only if they are equal in this member. */
typedef gboolean (*TfMemberTest)(const TfShape *member, gconstpointer data);

/* `items` must outlive it. */
TfSetIndex *tf_set_index_new(const TfShape *element, const Value *items, TfMemberTest must_agree,
                             gconstpointer data);
void tf_set_index_free(TfSetIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TfSetIndex, tf_set_index_free)

/* In their order, every item that agrees with `item`, and perhaps a few that do not. A scalar
 * agrees only with its equal. The caller may remove those that it has paired. */
GQueue *tf_set_index_candidates(TfSetIndex *index, const Value *item);
