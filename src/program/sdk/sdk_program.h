/* A program that is written with a Pulumi SDK, and runs in a process of its own. */
#pragma once

#include "program/program.h"
#include "program/setting.h"

/* Takes `setting`. NULL, with errors, if its config is bad or its runtime is not installed. */
Program *sdk_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics);
