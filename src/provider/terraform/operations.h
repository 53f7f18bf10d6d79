/* The methods of a Terraform provider, as in ProviderClass: in read.c, plan.c and apply.c. */
#pragma once

#include "provider/terraform/instance.h"

gboolean tf_read(Provider *provider, const Call *call, const Object *old, Object *out_live,
                 GError **error);
Value *tf_read_data_source(Provider *provider, const Call *call, const Value *arguments,
                           GError **error);
/* Proposal.private_state has the keys of tf_instance_extras, and under "config" the configuration,
 * with its write-only values. */
gboolean tf_plan(Provider *provider, const Call *call, const PlanRequest *request,
                 Proposal *out_proposal, GError **error);
gboolean tf_apply(Provider *provider, const Call *call, const Object *old, const Proposal *proposal,
                  Object *out_object, GError **error);
gboolean tf_apply_delete(Provider *provider, const Call *call, const Object *old, GError **error);

/* For plan.c and apply.c: the reply, if it has no errors. A NULL `config` plans a delete. */
Pb__PlanReply *tf_request_plan(const TfTask *task, const TfInstance *prior, const Value *config,
                               GError **error);
