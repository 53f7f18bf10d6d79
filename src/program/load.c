#include "program/load.h"

#include "program/sdk/sdk_program.h"
#include "program/yaml/yaml_program.h"

Program *program_load_project(const Project *project, const char *stack, Vault *vault,
                              Packages *packages, Diagnostics *diagnostics)
{
    g_autoptr(Project) current = project_reload(project, diagnostics);
    if (!current)
        return NULL;
    packages_set_project(packages, current);
    Setting *setting = setting_new(current, stack, vault, diagnostics);
    if (!setting)
        return NULL;
    return g_str_equal(current->runtime, "yaml") ? yaml_program_new(setting, packages, diagnostics)
                                                 : sdk_program_new(setting, packages, diagnostics);
}
