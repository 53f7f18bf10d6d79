/* A package that a Pulumi plugin serves. Nothing starts until a schema or a provider is needed. */
#pragma once

#include "provider/pulumi/installation.h"

/* `cancellable`, which may be NULL, ends the wait for its schema. */
Package *pu_package_new(const Installation *installation, const Project *project,
                        GCancellable *cancellable);
