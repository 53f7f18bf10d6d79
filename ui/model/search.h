/* Searching in a plan's resources. */
#pragma once

#include "plan/plan.h"

/* Each resource's name, type, id, keys and values; never a secret, or a copy of one. */
typedef struct SearchIndex SearchIndex;

/* It starts empty, and borrows `plan`. */
SearchIndex *search_index_new(const Plan *plan);
void search_index_free(SearchIndex *index);
/* Takes in some more resources, so few that a key need not wait for it. */
void search_index_grow(SearchIndex *index);
gboolean search_index_is_whole(const SearchIndex *index);

/* The index must be whole. `resource` is a PlanResource's index. */
gboolean search_index_has(const SearchIndex *index, guint resource, const char *lower_case);
