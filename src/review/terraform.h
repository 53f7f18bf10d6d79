/* Reads what `tofu show -json` and `terraform show -json` print for a plan. */
#pragma once

#include "review/foreign.h"

/* `tool` is TOOL_BELAY to tell from the document. */
Foreign *terraform_read(const Value *document, Tool tool, GError **error);

/* A MemberFilter for the values that a plan gives twice, which are half of its size. */
gboolean terraform_repeats(const char *section, const Value *object, const char *key);
