/* Finds installed Terraform plugins, in folders laid out as HOST/NAMESPACE/NAME/VERSION/OS_ARCH. */
#pragma once

#include "provider/package.h"

#define TF_PACKAGE_PREFIX "tf-"

/* The absolute path of the newest plugin that fits `spec`, from BELAY_PLUGIN_PATH or else from
 * belay's cache. `out_exact` gets its source and version. */
char *tf_locate(const PackageSpec *spec, PackageSpec *out_exact, GError **error);
