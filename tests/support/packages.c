#include "tests/support/packages.h"

Packages *test_packages(const Scratch *scratch)
{
    scratch_write(scratch, "Pulumi.yaml", "name: test\nruntime: yaml\n");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Project) project = project_find(scratch, diagnostics);
    return packages_new(project);
}
