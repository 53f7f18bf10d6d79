#include "program/sdk/sdk_program.h"

#include "program/sdk/execution.h"
#include "program/sdk/source_tree.h"

typedef struct {
    Program program;
    Launch *launch;
    Execution *execution;
} SdkProgram;

static SdkProgram *sdk_of(Program *program)
{
    return (SdkProgram *)program;
}

static const Setting *setting_of(Program *program)
{
    return sdk_of(program)->launch->setting;
}

static void sdk_stop(Program *program)
{
    g_clear_pointer(&sdk_of(program)->execution, execution_stop);
}

static void sdk_start(Program *program, Monitor *monitor)
{
    sdk_stop(program);
    sdk_of(program)->execution = execution_start(sdk_of(program)->launch, monitor);
}

static PackageSpec sdk_package_spec(Program *program, const char *package)
{
    return setting_package_spec(setting_of(program), package);
}

static Value *sdk_provider_config(Program *program, const char *package, GError **error)
{
    return setting_provider_config(setting_of(program), package, error);
}

static char *sdk_fingerprint(Program *program)
{
    return source_files_fingerprint(setting_of(program)->files);
}

static gboolean sdk_is_stale(Program *program)
{
    return source_files_changed(setting_of(program)->files);
}

static void sdk_free(Program *program)
{
    sdk_stop(program);
    launch_unref(sdk_of(program)->launch);
    g_free(program);
}

static const ProgramClass sdk_class = {
    .start = sdk_start,
    .stop = sdk_stop,
    .package_spec = sdk_package_spec,
    .provider_config = sdk_provider_config,
    .fingerprint = sdk_fingerprint,
    .is_stale = sdk_is_stale,
    .free = sdk_free,
};

Program *sdk_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics)
{
    Launch *launch = launch_new(setting, diagnostics);
    if (!launch)
        return NULL;
    launch->installer = packages_installer(packages);
    source_tree_record(setting->files, setting->project->directory, launch->directory);

    SdkProgram *sdk = g_new(SdkProgram, 1);
    *sdk = (SdkProgram){{&sdk_class, .can_hide_resources = TRUE}, launch, NULL};
    return &sdk->program;
}
