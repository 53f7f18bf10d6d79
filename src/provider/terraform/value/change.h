/* What follows from a provider's plan. Values are canonical. */
#pragma once

#include "provider/complaints.h"
#include "provider/terraform/value/shape.h"

/* Those of the reply's paths that force a replace, interned and sorted; or NULL. Providers list
 * paths that have not changed, too. */
GPtrArray *tf_replace_paths(const TfShape *shape, const Pb__PlanReply *reply, const Value *prior,
                            const Value *planned);

/* Fills in `before` and `after` from the proposal's outputs and replace paths. */
void tf_describe_change(const TfShape *shape, const Value *prior, const Value *config,
                        Proposal *proposal);

/* Complains of each value that was known in the plan, and is different in the result. */
void tf_check_result(const TfShape *shape, const Value *planned, const Value *result,
                     Complaints *complaints);
