#include "provider/terraform/package.h"

#include "base/error.h"

Package *tf_package_new(const PackageSpec *spec, const char *program, const char *directory,
                        GError **error)
{
    fail(error, "cannot run %s for %s in %s: plugins are not supported yet", program, spec->name,
         directory);
    return NULL;
}
