/* A stack's config as an SDK takes it: every value decrypted, and as text. */
#pragma once

#include "program/setting.h"
#include "resource/goal.h"
#include "rpc/pulumi/provider.pb-c.h"

typedef struct {
    GPtrArray *pairs;       /* Pu__Pair. */
    GPtrArray *secret_keys; /* Interned. */
    GArray *leaves;         /* Each scalar in it, with where it is set. */
} SdkConfig;

SdkConfig *sdk_config_new(const Setting *setting, Diagnostics *diagnostics);
void sdk_config_free(SdkConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SdkConfig, sdk_config_free)

/* Takes an environment, and returns it with the config in it. */
char **sdk_config_export(const SdkConfig *config, char **environment);

/* An SDK does not say which config an input comes from, so this adds a source for each config
 * value that shows in `input`. The engine blames one only if it changed along with the input. */
void sdk_config_trace(const SdkConfig *config, const Value *input, Origin *origin);
