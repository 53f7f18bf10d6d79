#include "program/sdk/sdk_program.h"

#include "program/project_program.h"
#include "program/sdk/execution.h"
#include "program/sdk/launch/source_tree.h"

typedef struct {
    ProjectProgram base;
    Launch *launch;
    Execution *execution;
} SdkProgram;

static SdkProgram *sdk_of(Program *program)
{
    return (SdkProgram *)program;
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

static void sdk_free(Program *program)
{
    sdk_stop(program);
    launch_unref(sdk_of(program)->launch);
    g_free(program);
}

static const ProgramClass sdk_class = {
    .start = sdk_start,
    .stop = sdk_stop,
    .free = sdk_free,
    PROJECT_PROGRAM_METHODS,
};

Program *sdk_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics)
{
    Launch *launch = launch_new(setting, diagnostics);
    if (!launch)
        return NULL;
    launch->installer = packages_installer(packages);
    source_tree_record(setting->files, setting->project->directory, launch->directory);

    SdkProgram *sdk = g_new(SdkProgram, 1);
    *sdk = (SdkProgram){{{&sdk_class, .is_code = TRUE}, setting}, launch, NULL};
    return &sdk->base.program;
}
