/* Finds Pulumi provider plugins where Pulumi does. */
#pragma once

#include "config/project.h"
#include "provider/package.h"

#define NODE_DYNAMIC_PACKAGE "pulumi-nodejs"
#define PYTHON_DYNAMIC_PACKAGE "pulumi-python"

/* Whether it serves dynamic providers, whose code is the property DYNAMIC_CODE of each resource. */
gboolean package_is_dynamic(const char *name);
#define DYNAMIC_CODE "__provider"

/* How to reach a plugin. A dynamic provider has neither a program nor a port. */
typedef struct {
    PackageSpec spec;    /* With the version that was found, if that can be told. */
    const char *program; /* Interned. */
    guint port;          /* It is running already, as PULUMI_DEBUG_PROVIDERS says. */
} Installation;

gboolean pu_locate(const PackageSpec *spec, const Project *project, Installation *out_installation,
                   GError **error);
