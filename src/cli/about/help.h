/* Help, made from the same tables that the command line is read against. */
#pragma once

#include "cli/command.h"

#define BELAY_VERSION "0.1.0"
#define BELAY_SUMMARY \
    "See what a deployment will do and why, choose its order, and run exactly that"
#define BELAY_USAGE "belay [-C DIR] [-s STACK] [COMMAND]"
#define EXIT_STATUSES "0 done, 1 error, 2 usage, 3 an operator must decide."

/* "-s, --stack" */
char *help_flag_spelling(const Flag *flag);

/* `groups` ends with NULL. */
void help_overview(const Subcommand *commands, const CommandGroup *const *groups);
void help_group(const CommandGroup *group);
/* `title` is the command as it is typed: "belay stack ls". */
void help_command(const char *title, const Subcommand *command);
