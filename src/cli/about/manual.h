/* The man page, written from the tables of commands. */
#pragma once

#include "cli/command.h"

/* As roff, on standard output. `groups` ends with NULL. */
void manual_print(const Subcommand *commands, const CommandGroup *const *groups);
