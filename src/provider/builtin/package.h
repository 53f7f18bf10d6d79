/* The package `belay`: local files and commands, and random strings.
 * It describes belay:index:Patch too, which the engine carries out itself. */
#pragma once

#include "provider/package.h"

Package *builtin_package_new(const char *project_directory);
