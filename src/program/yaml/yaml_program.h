/* Pulumi YAML. The text is compiled once into a Template, and each evaluation interprets that. */
#pragma once

#include "program/program.h"
#include "program/setting.h"

/* Takes `setting`. NULL if the program has errors; all of them are in `diagnostics`. */
Program *yaml_program_new(Setting *setting, Packages *packages, Diagnostics *diagnostics);
