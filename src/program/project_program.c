#include "program/project_program.h"

static const Setting *setting_of(const Program *program)
{
    return ((const ProjectProgram *)program)->setting;
}

PackageSpec project_program_package_spec(Program *program, const char *package)
{
    return setting_package_spec(setting_of(program), package);
}

Value *project_program_provider_config(Program *program, const char *package, GError **error)
{
    return setting_provider_config(setting_of(program), package, error);
}

char *project_program_fingerprint(Program *program)
{
    return source_files_fingerprint(setting_of(program)->files);
}

gboolean project_program_is_stale(Program *program)
{
    return source_files_changed(setting_of(program)->files);
}
