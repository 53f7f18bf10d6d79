/* Drives one real plugin, from BELAY_PLUGIN_PATH, as the engine would. */
#pragma once

#include "provider/packages.h"
#include "tests/support/check.h"

typedef struct {
    Scratch *directory; /* The project. */
    Packages *packages;
    PackageSpec spec;
    Provider *provider;
    Call call;
    GString *complaints; /* A line for each: "error path: message". */
} PluginRig;

/* Group fixtures, which give the tests a cache of their own. */
int plugin_set_up(void **state);
int plugin_tear_down(void **state);

/* `config` and all inputs are as for test_value(). With no config, no provider is started. */
PluginRig *plugin_new(const char *package, const char *config);
void plugin_free(PluginRig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PluginRig, plugin_free)

Provider *plugin_try_configure(PluginRig *rig, const char *config, GError **error);
/* Chooses the type for the calls that follow. */
void plugin_use(PluginRig *rig, const char *type);

gboolean plugin_try_plan(PluginRig *rig, const Object *old, const char *inputs,
                         Proposal *out_proposal, GError **error);
gboolean plugin_try_apply(PluginRig *rig, const Object *old, const char *inputs, Object *out_object,
                          GError **error);

/* These assert that they succeed. */
Proposal plugin_plan(PluginRig *rig, const Object *old, const char *inputs);
Object plugin_apply(PluginRig *rig, const Object *old, const char *inputs);
Object plugin_read(PluginRig *rig, const Object *old);
void plugin_delete(PluginRig *rig, const Object *old);

/* "same", "update", or "replace" and the paths that force it. Interned. */
const char *plugin_verdict(PluginRig *rig, const Object *old, const char *inputs);
/* Changes one key of a map that may be shared. NULL removes it. */
void plugin_edit(Value **map, const char *key, const char *json);
