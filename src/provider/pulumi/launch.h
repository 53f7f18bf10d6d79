/* The command line and the environment of a Pulumi plugin. */
#pragma once

#include "provider/pulumi/installation.h"

GStrv pu_arguments(const Installation *installation, const Project *project, const char *engine);
/* `config` is the provider's, or NULL. */
GStrv pu_environment(const Installation *installation, const Project *project, const Value *config);
