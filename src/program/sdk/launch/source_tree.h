/* Which files of a project are its program's source. */
#pragma once

#include "program/sources.h"

/* Adds the code and the package manifests in both directories. It leaves out hidden, installed and
 * built files, and what a .gitignore names: a program may write those while it runs. */
void source_tree_record(SourceFiles *files, const char *project_directory,
                        const char *program_directory);

/* Whether a path lies among installed packages. */
gboolean path_is_installed(const char *path);
