/* A goal's origins, sorted so that finding those of one path does not mean reading them all. */
#pragma once

#include "resource/goal.h"

typedef struct OriginIndex OriginIndex;

/* It is good for as long as the goal's origins stay as they are. */
OriginIndex *origin_index_new(const Goal *goal);
void origin_index_free(OriginIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OriginIndex, origin_index_free)

/* The Origins above, at and below `path`, in the goal's order. */
GPtrArray *origin_index_around(const OriginIndex *index, const char *path);
