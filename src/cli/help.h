/* Help, made from the same tables that the command line is read against. */
#pragma once

#include "cli/command.h"

/* `groups` ends with NULL. */
void help_overview(const Subcommand *commands, const CommandGroup *const *groups);
void help_group(const CommandGroup *group);
/* `title` is the command as it is typed: "belay stack ls". */
void help_command(const char *title, const Subcommand *command);
