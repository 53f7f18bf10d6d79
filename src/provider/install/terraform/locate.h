/* Finds installed Terraform plugins, in folders laid out as HOST/NAMESPACE/NAME/VERSION/OS_ARCH. */
#pragma once

#include "provider/package.h"

#define TF_PROGRAM_PREFIX "terraform-provider-"
#define TF_DEFAULT_HOST "registry.opentofu.org"

/* The absolute path of the newest plugin that fits `spec`, from BELAY_PLUGIN_PATH or else from
 * belay's cache. `out_exact` gets its source and version. */
char *tf_locate(const PackageSpec *spec, PackageSpec *out_exact, GError **error);

/* Checks `spec`, and gives its whole source: "hashicorp/aws". Interned. */
const char *tf_source(const PackageSpec *spec, GError **error);

/* As Publisher.list. */
void tf_list_installed(GPtrArray *plugins);

/* The folder that belay downloads to. */
char *tf_download_root(void);
