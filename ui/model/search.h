/* A resource's values as they may be shown, and searching in them. */
#pragma once

#include "plan/plan.h"

/* `value` is its inputs or outputs, or NULL. Whatever its diff would not show becomes a secret. */
Value *resource_masked_value(const PlanResource *resource, const Value *value);

/* Each resource's name, type, id, keys and values; never a secret, or a copy of one. */
typedef struct SearchIndex SearchIndex;

SearchIndex *search_index_new(const Plan *plan);
void search_index_free(SearchIndex *index);
/* `resource` is a PlanResource's index. */
gboolean search_index_has(const SearchIndex *index, guint resource, const char *lower_case);
