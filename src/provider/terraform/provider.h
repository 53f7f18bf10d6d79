/* A configured Terraform plugin, as a Provider. */
#pragma once

#include "provider/terraform/schema.h"

/* Takes `plugin`, and configures it. `schema` must outlive the provider. */
Provider *tf_provider_new(const PackageSpec *spec, TfSchema *schema, TfPlugin *plugin,
                          const Call *call, const Value *config, GError **error);
