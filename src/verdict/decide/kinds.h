/* The kinds of resource that verdict_decide() tells apart. Each blocks, and returns FALSE with
 * its causes in the inquiry. */
#pragma once

#include "verdict/baseline/inquiry.h"
#include "verdict/verdict.h"

/* An object that a provider manages. */
gboolean decide_managed(Verdict *verdict, Inquiry *inquiry);
gboolean decide_patch(Verdict *verdict, Inquiry *inquiry);
gboolean decide_provider(Verdict *verdict, Inquiry *inquiry);
gboolean decide_stack_reference(Verdict *verdict, Inquiry *inquiry);
/* An entry with no goal: in a refresh, and otherwise. */
gboolean decide_refresh(Verdict *verdict, Inquiry *inquiry);
gboolean decide_leftover(Verdict *verdict, Inquiry *inquiry);

/* Sets `live` and `old_provider`, for a verdict that has a provider. */
gboolean decide_find_live(Verdict *verdict, Inquiry *inquiry);

/* For a resource that is nothing but its inputs: create, update or same, by comparing them. */
void decide_by_inputs(Verdict *verdict, const Value *inputs);

/* `inputs` with what the schema calls sensitive marked, for when there is no provider to do it. */
Value *decide_mark_secrets(Package *package, const char *type, const Value *inputs);
