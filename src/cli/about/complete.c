#include "cli/about/complete.h"

#include "base/each.h"
#include "cli/arguments.h"

#include <stdio.h>

static void offer(const char *name, const char *summary, const char *partial)
{
    if (g_str_has_prefix(name, partial))
        printf("%s\t%s\n", name, summary);
}

void complete_commands(const Subcommand *commands, const char *partial)
{
    for (const Subcommand *command = commands; command->name; command++)
        offer(command->name, command->summary, partial);
}

void complete_groups(const CommandGroup *const *groups, const char *partial)
{
    for (const CommandGroup *const *group = groups; *group; group++)
        offer((*group)->name, (*group)->summary, partial);
}

void complete_flags(const Subcommand *command, const char *partial)
{
    g_autoptr(GPtrArray) flags = command_flags(command);
    FOR_EACH (const Flag, flag, flags) {
        g_autofree char *name = g_strconcat("--", flag->name, NULL);
        offer(name, flag->help, partial);
    }
}
