/* A Terraform or OpenTofu provider as the package tf-<name>. */
#pragma once

#include "provider/package.h"

/* Runs `program`, in `directory`, only if its schema is not in the cache. `spec` is exact. */
Package *tf_package_new(const PackageSpec *spec, const char *program, const char *directory,
                        GCancellable *cancellable, GError **error);
