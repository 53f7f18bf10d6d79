/* The command line and the environment of a Pulumi plugin. */
#pragma once

#include "provider/pulumi/installation.h"

/* Starts the project's Python, for its program and for its dynamic providers. */
GStrv pu_python_command(const Project *project);
GStrv pu_arguments(const Installation *installation, const Project *project, const char *engine);
/* `config` is the provider's, or NULL. */
GStrv pu_environment(const Installation *installation, const Project *project, const Value *config);

/* A setting as Pulumi passes it where only text fits: a string as it is, and the rest as JSON. */
Value *pu_setting_text(const Value *setting);
