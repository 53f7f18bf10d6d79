/* Pulumi's own files on this machine. */
#pragma once

#include <glib.h>

/* ~/.pulumi, unless PULUMI_HOME moves it. Absolute. */
char *pulumi_home(void);

/* A file that shows that Pulumi has deployed this stack, or NULL. */
char *pulumi_trace_find(const char *project_directory, const char *project, const char *stack);
