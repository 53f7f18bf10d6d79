/* Has OpenTofu, Terraform or Pulumi print a plan as JSON. Their messages go to standard error. */
#pragma once

#include "plan/tool.h"

typedef struct {
    const char *directory; /* The project. */
    const char *stack;     /* Or workspace; NULL for the selected one. */
    Tool tool;             /* TOOL_BELAY to choose by the project. */
    char *const *words;    /* More for the preview's command line; may be NULL. */
    gboolean failed;       /* Set if Pulumi printed a plan, and yet failed. */
} PreviewOptions;

/* Each gives a descriptor from which the JSON can be read, or -1, and settles `options->tool`. */
int preview_project(PreviewOptions *options, GError **error);
int preview_binary_plan(PreviewOptions *options, const char *path, GError **error);
