/* Searching in a plan's resources. */
#pragma once

#include "plan/plan.h"

/* Each resource's name, type, id, keys and values; never a secret, or a copy of one. */
typedef struct SearchIndex SearchIndex;

SearchIndex *search_index_new(const Plan *plan);
void search_index_free(SearchIndex *index);
/* `resource` is a PlanResource's index. */
gboolean search_index_has(const SearchIndex *index, guint resource, const char *lower_case);
