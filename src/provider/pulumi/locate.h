/* Finds Pulumi provider plugins where Pulumi does. */
#pragma once

#include "provider/install/installer.h"
#include "resource/special.h"

#define PU_PROGRAM_PREFIX "pulumi-resource-"
#define NODE_DYNAMIC_PACKAGE "pulumi-nodejs"
#define PYTHON_DYNAMIC_PACKAGE "pulumi-python"

/* Whether it serves dynamic providers, whose code is the property DYNAMIC_CODE of each resource. */
gboolean package_is_dynamic(const char *name);

/* How to reach a plugin. A dynamic provider has neither a program nor a port. */
typedef struct {
    PackageSpec spec;    /* With the version that was found, if that can be told. */
    const char *program; /* Interned. */
    guint port;          /* It is running already, as PULUMI_DEBUG_PROVIDERS says. */
} Installation;

/* What neither the environment nor the project provides comes from `installer`. */
gboolean pu_locate(const PackageSpec *spec, const Project *project, Installer *installer,
                   Installation *out_installation, GError **error);

gboolean pu_check_name(const char *name, GError **error);
/* ~/.pulumi/plugins, unless PULUMI_HOME moves it. */
char *pu_plugins_folder(void);
/* The executable there of the version asked for, or else of the newest. */
char *pu_locate_installed(const PackageSpec *spec, PackageSpec *out_exact, GError **error);
