/* Whose plan it is, and that tool's words for a decision. */
#pragma once

#include "plan/decision.h"

typedef enum {
    TOOL_BELAY,
    TOOL_OPENTOFU,
    TOOL_TERRAFORM,
    TOOL_PULUMI,
    TOOL_COUNT,
} Tool;

const char *tool_command(Tool tool); /* "tofu" */
const char *tool_title(Tool tool);   /* "OpenTofu" */
gboolean tool_parse(const char *command, Tool *out_tool);

/* OpenTofu or Terraform. */
gboolean tool_reads_hcl(Tool tool);

/* The tool's own flag for --target, --exclude or --replace, quoted for a shell. NULL if it has
 * none. */
char *tool_flag(Tool tool, DecisionKind kind, const char *urn);
/* A property path as `ignore_changes` takes it: tags["Name"], rule[0].port. */
char *tool_hcl_path(const char *path);
/* An address without its instance keys: that of the block which declares it. */
char *tool_hcl_block(const char *address);
