/* The command line and the environment of a Pulumi plugin. */
#pragma once

#include "provider/pulumi/locate.h"

GStrv pu_arguments(const Installation *installation, const Project *project, const char *engine);
/* `config` is the provider's, or NULL. */
GStrv pu_environment(const Installation *installation, const Project *project, const Value *config);

/* A setting as Pulumi passes it where only text fits: a string as it is, and the rest as JSON. */
Value *pu_setting_text(const Value *setting);
