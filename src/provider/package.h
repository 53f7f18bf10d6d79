/* A package: the types and functions of one provider, and a way to configure it.
 * All calls may block, and are safe on any thread. */
#pragma once

#include "provider/provider.h"

#if defined(__aarch64__)
#define PLUGIN_ARCH "arm64"
#else
#define PLUGIN_ARCH "amd64"
#endif
#define PLUGIN_PLATFORM "linux_" PLUGIN_ARCH

#define NODE_DYNAMIC_PACKAGE "pulumi-nodejs"
#define PYTHON_DYNAMIC_PACKAGE "pulumi-python"

typedef struct Package Package;

/* Which plugin serves a package. All interned; `source` and `version` may be NULL. */
typedef struct {
    const char *name;    /* "belay", "tf-aws" */
    const char *source;  /* "hashicorp/aws" */
    const char *version; /* A version or a constraint. */
} PackageSpec;

typedef enum {
    MEMBER_RESOURCE,
    MEMBER_FUNCTION,
    MEMBER_PROVIDER, /* Its configuration; the token is ignored. */
} MemberKind;

/* What a program may write and read. Lives as long as its package. */
typedef struct Member Member;
struct Member {
    const char *token;           /* Whole, and interned. */
    const char *const *inputs;   /* Each list ends with NULL. */
    const char *const *required; /* A subset of the inputs. */
    const char *const *outputs;  /* All that can be read, inputs included. */

    /* `inputs`, with what the schema calls sensitive marked, however deep. May be NULL. */
    Value *(*mark_secrets)(const Member *member, const Value *inputs);
    /* A property path as outputs and diffs spell it; interned. May be NULL, for as it is. */
    const char *(*respell)(const Member *member, const char *path);

    /* The rest is from Pulumi's schemas. Each list ends with NULL, or is NULL. */
    const char *const *secret_inputs;
    const char *const *secret_outputs;
    const char *const *replace_on_changes;
    const char *const *former_tokens;
    const Value *constants; /* Inputs that always have one value. */
    gboolean is_open;       /* There is no schema, so any name may be written or read. */
    gboolean is_component;
};

typedef struct {
    /* `token` is whole, and in any case. The error for an unknown one suggests the nearest. */
    const Member *(*describe)(Package *package, MemberKind kind, const char *token, GError **error);
    /* `config` is a wholly known map. Strings are accepted where the schema wants another type. */
    Provider *(*configure)(Package *package, const Call *call, const Value *config, GError **error);
    void (*free)(Package *package);
    /* Whether resources made with one configuration must be replaced under another: fills in
     * `replace_paths` and `delete_first`. `after` may hold unknowns. May be NULL, for never. */
    gboolean (*compare_configs)(Package *package, const Call *call, const Value *before,
                                const Value *after, Proposal *out_proposal, GError **error);
    /* Starts its plugin ahead of need. May be NULL. */
    void (*warm_up)(Package *package, GCancellable *cancellable);
} PackageClass;

struct Package {
    const PackageClass *class;
    PackageSpec spec;   /* With the source and exact version that were found. */
    gboolean is_pulumi; /* Its providers' inputs are stored as Pulumi stores them. */
};

gboolean package_is_terraform(const char *name);
/* Whether it serves dynamic providers, whose code is the property DYNAMIC_CODE of each resource. */
gboolean package_is_dynamic(const char *name);

/* A setting as Pulumi passes it where only text fits: a string as it is, and the rest as JSON. */
Value *config_value_as_text(const Value *setting);
