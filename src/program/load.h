/* Loads the program of a project, by its runtime. */
#pragma once

#include "config/project.h"
#include "program/program.h"
#include "state/vault.h"

/* Reads the project, the stack's config and the program as they are on disk now, and checks them
 * against the packages' schemas. NULL if there are errors; all of them are in `diagnostics`. */
Program *program_load_project(const Project *project, const char *stack, Vault *vault,
                              Packages *packages, Diagnostics *diagnostics);
