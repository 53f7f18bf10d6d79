/* What the programs of all runtimes share: the methods that need only their setting. */
#pragma once

#include "program/program.h"
#include "program/setting.h"

/* A runtime starts its own struct with this. */
typedef struct {
    Program program;
    Setting *setting;
} ProjectProgram;

PackageSpec project_program_package_spec(Program *program, const char *package);
Value *project_program_provider_config(Program *program, const char *package, GError **error);
char *project_program_fingerprint(Program *program);
gboolean project_program_is_stale(Program *program);

/* For the initializer of a ProgramClass. */
#define PROJECT_PROGRAM_METHODS                         \
    .package_spec = project_program_package_spec,       \
    .provider_config = project_program_provider_config, \
    .fingerprint = project_program_fingerprint, .is_stale = project_program_is_stale
