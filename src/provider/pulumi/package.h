/* A package that a Pulumi plugin serves. Nothing starts until a schema or a provider is needed. */
#pragma once

#include "provider/pulumi/installation.h"

Package *pu_package_new(const Installation *installation, const Project *project);
