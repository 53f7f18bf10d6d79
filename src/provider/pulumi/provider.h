/* A configured Pulumi plugin, as a Provider. */
#pragma once

#include "provider/pulumi/plugin.h"

typedef struct {
    Provider base;
    PuPlugin *plugin;
} PuProvider;

/* Takes `plugin`. `call` is about the provider itself. */
Provider *pu_provider_new(const PackageSpec *spec, PuPlugin *plugin, const Call *call,
                          const Value *config, GError **error);
/* As PackageClass.compare_configs, with a plugin that need not be configured. */
gboolean pu_compare_configs(PuPlugin *plugin, const Call *call, const Value *before,
                            const Value *after, Proposal *out_proposal, GError **error);

/* The methods, as in ProviderClass. */
gboolean pu_read(Provider *provider, const Call *call, const Object *old, Object *out_live,
                 GError **error);
gboolean pu_plan(Provider *provider, const Call *call, const PlanRequest *request,
                 Proposal *out_proposal, GError **error);
gboolean pu_apply(Provider *provider, const Call *call, const Object *old, const Proposal *proposal,
                  Object *out_object, GError **error);
gboolean pu_delete(Provider *provider, const Call *call, const Object *old, GError **error);

/* The outputs that pu_apply() would give, as far as a plugin that supports previews can tell. */
Value *pu_preview(PuPlugin *plugin, const Call *call, const Object *old, const Proposal *proposal,
                  GError **error);
