#include "program/load.h"

#include "program/yaml/yaml_program.h"

Program *program_load_project(const Project *project, const char *stack, Vault *vault,
                              Packages *packages, Diagnostics *diagnostics)
{
    g_autoptr(Project) current = project_reload(project, diagnostics);
    if (!current)
        return NULL;
    if (!g_str_equal(current->runtime, "yaml")) {
        diagnostics_add(diagnostics, SEVERITY_ERROR,
                        node_get(document_root(current->document), "runtime")->position,
                        "the runtime %s is not supported yet; belay runs yaml programs",
                        current->runtime);
        return NULL;
    }
    Setting *setting = setting_new(current, stack, vault, diagnostics);
    return setting ? yaml_program_new(setting, packages, diagnostics) : NULL;
}

Program *program_load(const char *project_directory, const char *stack, Vault *vault,
                      Packages *packages, Diagnostics *diagnostics)
{
    g_autoptr(Project) project = project_find(project_directory, diagnostics);
    return project ? program_load_project(project, stack, vault, packages, diagnostics) : NULL;
}
