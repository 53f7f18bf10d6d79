/* The Pulumi plugins that the environment or the project provides, which belay does not install. */
#pragma once

#include "config/project.h"
#include "provider/package.h"
#include "resource/special.h"

/* How to reach a plugin. A dynamic provider has neither a program nor a port. */
typedef struct {
    PackageSpec spec;    /* With the version that was found, if that can be told. */
    const char *program; /* Interned. */
    guint port;          /* It is running already, as PULUMI_DEBUG_PROVIDERS says. */
} Installation;

/* Finding nothing is no error: it leaves the plugin to the installer. */
gboolean pu_find_provided(const PackageSpec *spec, const Project *project,
                          Installation *out_installation, GError **error);
gboolean installation_is_found(const Installation *installation);
