/* What applying needs from planning.
 *
 * Proposal.private_state has the keys of tf_instance_extras, and under "config" the
 * configuration, with its write-only values. */
#pragma once

#include "provider/terraform/instance.h"

/* The reply, if it has no errors. A NULL `config` plans a delete. */
Pb__PlanReply *tf_request_plan(const TfTask *task, const TfInstance *prior, const Value *config,
                               GError **error);
