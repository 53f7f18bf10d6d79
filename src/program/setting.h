/* What a program of any runtime runs in: its project, stack and config. */
#pragma once

#include "config/stack_config.h"
#include "program/sources.h"
#include "provider/package.h"

/* What Pulumi tells a program whose backend has no organizations. */
#define ORGANIZATION "organization"

typedef struct {
    Project *project;
    const char *stack; /* Interned. */
    StackConfig *config;
    Vault *vault;       /* Borrowed. */
    SourceFiles *files; /* Starts with the project's file and the stack's. */
} Setting;

/* NULL, with errors, if the stack's config is bad. */
Setting *setting_new(const Project *project, const char *stack, Vault *vault,
                     Diagnostics *diagnostics);
void setting_free(Setting *setting);

PackageSpec setting_package_spec(const Setting *setting, const char *package);
/* The `package:*` keys of the config, as a map; dynamic providers get all keys, and Pulumi's
 * plugins get text. Fails if that default provider is disabled. */
Value *setting_provider_config(const Setting *setting, const char *package, GError **error);

/* What follows "NAMESPACE:" in a full config key; NULL if the key is in another namespace. */
const char *config_key_within(const char *key, const char *namespace);
