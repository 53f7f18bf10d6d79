#include "cli/about/manual.h"

#include "cli/about/help.h"
#include "cli/arguments.h"

#include <stdio.h>

typedef struct {
    const char *name; /* NULL ends a table. */
    const char *meaning;
} Definition;

static const Definition variables[] = {
    {"PULUMI_CONFIG_PASSPHRASE, PULUMI_CONFIG_PASSPHRASE_FILE", "The passphrase for secrets"},
    {"PULUMI_BACKEND_URL", "The shared backend, as --backend"},
    {"BELAY_PLUGIN_PATH", "Folders of Terraform providers, separated by colons"},
    {"BELAY_PLUGIN_MIRROR", "A URL through which plugins are downloaded"},
    {"BELAY_PLUGIN_DOWNLOADS", "With the value off, no plugin is downloaded"},
    {"BELAY_THEME, NO_COLOR", "The colours"},
    {0},
};

static const Definition files[] = {
    {"Pulumi.yaml, Pulumi.STACK.yaml", "The project, and a stack's config"},
    {"belay.lock.yaml", "The plugins' versions and hashes"},
    {"belay.types.yaml", "The project's own facts about resource types"},
    {".belay/state.db", "The state, unless a backend is named"},
    {"~/.config/belay/keys.yaml, ~/.config/belay/themes", "Key bindings and themes"},
    {0},
};

/* `text` may have several lines, none of which can be taken for a request. */
static void print_text(const char *text)
{
    g_autoptr(GString) roff = g_string_new(text);
    g_string_replace(roff, "\\", "\\e", 0);
    g_string_replace(roff, "-", "\\-", 0);
    g_string_replace(roff, "'", "\\(aq", 0);
    g_string_replace(roff, "`", "\\(ga", 0);
    g_string_replace(roff, "~", "\\(ti", 0);
    g_string_replace(roff, "\n", "\n\\&", 0);
    printf("\\&%s\n", roff->str);
}

static void print_item(const char *name, const char *meaning)
{
    puts(".TP\n.B");
    print_text(name);
    print_text(meaning);
}

static void print_items(const char *heading, const Definition *items)
{
    printf(".SH %s\n", heading);
    for (const Definition *item = items; item->name; item++)
        print_item(item->name, item->meaning);
}

static void print_flags(const Flag *flags)
{
    for (const Flag *flag = flags; flag && flag->name; flag++) {
        g_autofree char *spelling = help_flag_spelling(flag);
        g_autofree char *name = g_strjoin(" ", spelling, flag->value_name, NULL);
        print_item(name, flag->help);
    }
}

static void print_commands(const char *prefix, const Subcommand *commands)
{
    for (const Subcommand *command = commands; command->name; command++) {
        g_autofree char *title = g_strjoin(" ", prefix, command->name, command->synopsis, NULL);
        g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
        puts(".SS");
        print_text(title);
        print_text(summary);
        print_flags(command->flags);
        print_flags(command->shared_flags);
        puts(".PP\n.RS\n.nf");
        print_text(command->examples);
        puts(".fi\n.RE");
    }
}

void manual_print(const Subcommand *commands, const CommandGroup *const *groups)
{
    puts(".TH BELAY 1 \"\" \"belay " BELAY_VERSION "\"\n.ad l\n.nh");
    puts(".SH NAME\nbelay \\- " BELAY_SUMMARY "\n.SH SYNOPSIS");
    print_text(BELAY_USAGE);
    puts(".SH OPTIONS\nEvery command takes these.");
    print_flags(global_flags);
    puts(".SH COMMANDS");
    print_commands("belay", commands);
    for (const CommandGroup *const *group = groups; *group; group++) {
        g_autofree char *prefix = g_strconcat("belay ", (*group)->name, NULL);
        print_commands(prefix, (*group)->commands);
    }
    puts(".SH EXIT STATUS\n" EXIT_STATUSES);
    print_items("ENVIRONMENT", variables);
    print_items("FILES", files);
    puts(".SH SEE ALSO\nThe manual is in share/doc/belay, under the prefix of the installation.");
}
