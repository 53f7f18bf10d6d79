/* Decisions, indexed so that finding those about one resource does not mean reading them all. */
#pragma once

#include "plan/plan.h"

typedef struct Choices Choices;

Choices *choices_new(const Decisions *decisions);
void choices_free(Choices *choices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Choices, choices_free)

const Decisions *choices_decisions(const Choices *choices);
gboolean choices_have(const Choices *choices, DecisionKind kind);

/* The Decisions about a resource, in their order, or NULL. A rename is about its new name. */
GPtrArray *choices_about(const Choices *choices, const char *name, const char *urn);
/* The last of those that is of `kind`, or NULL. */
const Decision *choices_find(const Choices *choices, DecisionKind kind, const char *name,
                             const char *urn);
/* The order that the operator chose for it, if any. */
Strategy choices_strategy(const Choices *choices, const char *name, const char *urn);

/* Fails, as plan_select() does, if a decision names no resource of the plan, or is ambiguous.
 * The `vetted` ones were checked before, and a run may have removed what they name. */
gboolean choices_check(const Choices *choices, const Plan *plan, const Decisions *vetted,
                       GError **error);
