/* Reads a command line against a command's tables. Every mistake is BELAY_ERROR_USAGE. */
#pragma once

#include "cli/command.h"

/* Those that every command takes. */
extern const Flag global_flags[];

/* Removes and returns the first word that is neither a flag nor the value of one, going by the
 * flags of all `commands`. NULL if there is none. */
char *arguments_take_word(GPtrArray *line, const Subcommand *commands);

/* Whether `spelling` is a flag, of any of `commands`, whose value is the next word. */
gboolean arguments_takes_value(const Subcommand *commands, const char *spelling);

/* `line` no longer holds the command's name. Clear `arguments` even if it fails. */
gboolean arguments_parse(Arguments *arguments, const Subcommand *command, const GPtrArray *line,
                         GError **error);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* Every Flag that `command` takes: its own, then the shared ones, then the global ones. */
GPtrArray *command_flags(const Subcommand *command);
