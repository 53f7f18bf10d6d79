#include "cli/about/help.h"

#include "base/each.h"
#include "cli/arguments.h"
#include "cli/console/output.h"

enum {
    COLUMN = 28,
};

static void add_heading(Styled *out, const char *heading)
{
    styled_line(out, 0);
    styled_line(out, 0);
    styled_add(out, ROLE_STRONG, heading);
}

static void add_opening(Styled *out, const char *summary, const char *usage)
{
    styled_line(out, 0);
    styled_addf(out, ROLE_TEXT, "%s.", summary);
    add_heading(out, "Usage:");
    styled_addf(out, ROLE_TEXT, " %s", usage);
}

static void add_row(Styled *out, const char *name, const char *more, const char *summary)
{
    styled_line(out, 2)->hang = COLUMN;
    styled_add(out, ROLE_ACCENT, name);
    styled_addf(out, ROLE_TEXT, " %s ", more ? more : "");
    styled_pad(out, COLUMN);
    styled_add(out, ROLE_TEXT, summary);
}

static void add_commands(Styled *out, const Subcommand *commands)
{
    add_heading(out, "Commands:");
    for (const Subcommand *command = commands; command->name; command++)
        add_row(out, command->name, command->synopsis, command->summary);
}

char *help_flag_spelling(const Flag *flag)
{
    return flag->letter ? g_strdup_printf("-%c, --%s", flag->letter, flag->name)
                        : g_strdup_printf("--%s", flag->name);
}

static void add_flags(Styled *out, const char *heading, const GPtrArray *flags, gboolean decisions)
{
    gboolean any = FALSE;
    FOR_EACH (const Flag, flag, flags) {
        if ((flag->kind == FLAG_DECISION) != decisions)
            continue;
        if (!any)
            add_heading(out, heading);
        any = TRUE;
        g_autofree char *name = help_flag_spelling(flag);
        add_row(out, name, flag->value_name, flag->help);
    }
}

static void add_examples(Styled *out, const char *examples)
{
    add_heading(out, "Examples:");
    styled_line(out, 2);
    styled_add(out, ROLE_TEXT, examples);
}

/* The first example of each command. */
static void add_first_examples(Styled *out, const Subcommand *commands)
{
    add_heading(out, "Examples:");
    for (const Subcommand *command = commands; command->name; command++) {
        if (!command->examples)
            continue;
        styled_line(out, 2);
        styled_addf(out, ROLE_TEXT, "%.*s", (int)strcspn(command->examples, "\n"),
                    command->examples);
    }
}

void help_overview(const Subcommand *commands, const CommandGroup *const *groups)
{
    g_autoptr(Styled) out = styled_new();
    add_opening(out, BELAY_SUMMARY, BELAY_USAGE);
    add_commands(out, commands);
    for (const CommandGroup *const *group = groups; *group; group++)
        add_row(out, (*group)->name, "COMMAND", (*group)->summary);
    g_autoptr(GPtrArray) flags = command_flags(&(Subcommand){0});
    add_flags(out, "Flags:", flags, FALSE);
    add_row(out, "--version", NULL, "Show belay's version");
    add_first_examples(out, commands);
    add_heading(out, "Exit status:");
    styled_add(out, ROLE_TEXT, " " EXIT_STATUSES);
    styled_line(out, 0);
    styled_add(out, ROLE_TEXT, "`belay COMMAND --help` shows a command's flags.");
    output_wrapped(stdout, out);
}

void help_group(const CommandGroup *group)
{
    g_autoptr(Styled) out = styled_new();
    g_autofree char *usage = g_strdup_printf("belay %s COMMAND [FLAGS]", group->name);
    add_opening(out, group->summary, usage);
    add_commands(out, group->commands);
    add_first_examples(out, group->commands);
    output_wrapped(stdout, out);
}

void help_command(const char *title, const Subcommand *command)
{
    g_autoptr(Styled) out = styled_new();
    g_autofree char *usage = g_strjoin(" ", title, "[FLAGS]", command->synopsis, NULL);
    g_autoptr(GPtrArray) flags = command_flags(command);
    add_opening(out, command->summary, usage);
    add_flags(out, "Flags:", flags, FALSE);
    add_flags(out, "Decisions (repeatable; NAME is a name, a URN or a glob):", flags, TRUE);
    if (command->examples)
        add_examples(out, command->examples);
    output_wrapped(stdout, out);
}
