/* What the shells' completion scripts ask for: the words that may come next. */
#pragma once

#include "cli/command.h"

/* Each prints, of those that start with `partial`, a line with a name, a tab and a summary. */
void complete_commands(const Subcommand *commands, const char *partial);
void complete_groups(const CommandGroup *const *groups, const char *partial);
void complete_flags(const Subcommand *command, const char *partial);
