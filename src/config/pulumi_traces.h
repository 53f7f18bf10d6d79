/* Signs that Pulumi has deployed a stack of this project. */
#pragma once

#include <glib.h>

/* The file that shows it, or NULL. */
char *pulumi_trace_find(const char *project_directory, const char *project, const char *stack);
