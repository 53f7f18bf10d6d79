/* Finds the command that a command line names, runs it, and turns its error into an exit status. */
#include "cli/cli.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/about/complete.h"
#include "cli/about/help.h"
#include "cli/about/manual.h"
#include "cli/arguments.h"
#include "cli/console/interrupts.h"
#include "cli/console/output.h"
#include "cli/plan/commands.h"

#include <locale.h>

static const CommandGroup *const groups[] = {
    &config_commands, &stack_commands, &state_commands, &plugin_commands, NULL,
};

/* What the words of a command line name. */
typedef struct {
    const CommandGroup *group; /* NULL for a command at the top. */
    const Subcommand *command; /* NULL for a group with no fallback. */
    gboolean implied;          /* `command` was not spelled out. */
    gboolean help;             /* As in `belay help up`. */
} Chosen;

static const Subcommand *find_command(const Subcommand *commands, const char *name)
{
    for (const Subcommand *command = commands; name && command->name; command++) {
        if (g_str_equal(command->name, name))
            return command;
    }
    return NULL;
}

static const CommandGroup *find_group(const char *name)
{
    for (const CommandGroup *const *group = groups; name && *group; group++) {
        if (g_str_equal((*group)->name, name))
            return *group;
    }
    return NULL;
}

/* What to type in place of a word that Terraform or Pulumi has taught; NULL for any other. */
static const char *our_word_for(const CommandGroup *within, const char *word)
{
    static const struct {
        const char *group, *theirs, *ours;
    } WORDS[] = {
        {NULL, "plan", "preview"},        {NULL, "apply", "up"},
        {NULL, "init", "stack init"},     {NULL, "output", "stack output"},
        {NULL, "workspace", "stack"},     {NULL, "taint", "up --replace"},
        {NULL, "cancel", "stack unlock"}, {NULL, "force-unlock", "stack unlock"},
        {"stack", "list", "stack ls"},    {"state", "list", "state ls"},
        {"state", "mv", "state rename"},  {"state", "delete", "state rm"},
    };
    const char *group = within == &plan_commands ? NULL : within->name;
    for (gsize i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_strcmp0(WORDS[i].group, group) == 0 && g_str_equal(WORDS[i].theirs, word))
            return WORDS[i].ours;
    return NULL;
}

static gboolean fail_unknown_command(const CommandGroup *within, const char *word, GError **error)
{
    const char *ours = our_word_for(within, word);
    if (ours)
        return fail_with(error, BELAY_ERROR_USAGE,
                         "unknown command \"%s\"; did you mean `belay %s`?", word, ours);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Subcommand *command = within->commands; command->name; command++)
        g_ptr_array_add(names, (gpointer)command->name);
    for (guint i = 0; within == &plan_commands && groups[i]; i++)
        g_ptr_array_add(names, (gpointer)groups[i]->name);
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = text_suggest(word, (const char *const *)names->pdata);
    return fail_with(error, BELAY_ERROR_USAGE, "unknown command \"%s\"%s", word, suggestion);
}

static gboolean choose(GPtrArray *line, Chosen *chosen, GError **error)
{
    const char *word = arguments_take_word(line, plan_commands.commands);
    chosen->help = g_strcmp0(word, "help") == 0;
    if (chosen->help)
        word = arguments_take_word(line, plan_commands.commands);
    chosen->group = find_group(word);
    if (chosen->group)
        word = arguments_take_word(line, chosen->group->commands);

    const CommandGroup *within = chosen->group ? chosen->group : &plan_commands;
    chosen->implied = !word;
    chosen->command = find_command(within->commands, word ? word : within->fallback);
    return chosen->command || !word || fail_unknown_command(within, word, error);
}

static char *title_of(const Chosen *chosen)
{
    GString *title = g_string_new("belay");
    if (chosen->group)
        g_string_append_printf(title, " %s", chosen->group->name);
    if (chosen->command && !chosen->implied)
        g_string_append_printf(title, " %s", chosen->command->name);
    return g_string_free(title, FALSE);
}

static void show_help(const Chosen *chosen)
{
    g_autofree char *title = title_of(chosen);
    if (!chosen->implied)
        help_command(title, chosen->command);
    else if (chosen->group)
        help_group(chosen->group);
    else
        help_overview(plan_commands.commands, groups);
}

/* The words are not quoted: one of them may be a secret that lacks its quotes. */
static gboolean check_word_count(const Chosen *chosen, const Arguments *arguments, GError **error)
{
    const Subcommand *command = chosen->command;
    if (!command) {
        help_group(chosen->group);
        return fail_with(error, BELAY_ERROR_USAGE, "%s needs a command", chosen->group->name);
    }
    if (arguments->count >= command->min_words && arguments->count <= command->max_words)
        return TRUE;
    return fail_with(error, BELAY_ERROR_USAGE, "too %s arguments: %s takes %s",
                     arguments->count < command->min_words ? "few" : "many", command->name,
                     command->synopsis ? command->synopsis : "none");
}

static gboolean asks_version(const GPtrArray *line)
{
    return line->len == 1 &&
           (g_str_equal(line->pdata[0], "--version") || g_str_equal(line->pdata[0], "version"));
}

/* The last word of `line` is the one being typed. */
static void complete(GPtrArray *line)
{
    const char *partial = g_ptr_array_remove_index(line, line->len - 1);
    Chosen chosen = {0};
    if (!choose(line, &chosen, NULL))
        return;
    const CommandGroup *within = chosen.group ? chosen.group : &plan_commands;
    if (line->len > 0 && arguments_takes_value(within->commands, line->pdata[line->len - 1]))
        return;
    if (*partial == '-') {
        complete_flags(chosen.command ? chosen.command : &(Subcommand){0}, partial);
    } else if (chosen.implied) {
        complete_commands(within->commands, partial);
        if (!chosen.group)
            complete_groups(groups, partial);
    }
}

/* Answers what is asked about belay itself. The words with underscores are for src/packaging. */
static gboolean describe_self(GPtrArray *line)
{
    const char *first = line->len > 0 ? line->pdata[0] : "";
    if (asks_version(line)) {
        output_line("belay %s", BELAY_VERSION);
    } else if (g_str_equal(first, "__manual")) {
        manual_print(plan_commands.commands, groups);
    } else if (g_str_equal(first, "__complete") && line->len > 1) {
        g_ptr_array_remove_index(line, 0);
        complete(line);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean dispatch(GPtrArray *line, const TuiClass *tui, Chosen *chosen, GError **error)
{
    g_auto(Arguments) arguments = {.tui = tui};
    if (describe_self(line))
        return output_flush(error);
    if (!choose(line, chosen, error) ||
        !arguments_parse(&arguments, chosen->command ? chosen->command : &(Subcommand){0}, line,
                         error))
        return FALSE;
    if (chosen->help || arguments_has(&arguments, "help"))
        show_help(chosen);
    else if (!check_word_count(chosen, &arguments, error) ||
             !chosen->command->run(&arguments, error))
        return FALSE;
    return output_flush(error);
}

ExitStatus cli_main(int argc, char **argv, const TuiClass *tui)
{
    /* Only the character set: numbers must be written the same in every locale. */
    setlocale(LC_CTYPE, "");
    interrupts_survive_failed_writes();

    g_autoptr(GPtrArray) line = g_ptr_array_new();
    for (int i = 1; i < argc; i++)
        g_ptr_array_add(line, argv[i]);
    g_autoptr(GError) error = NULL;
    Chosen chosen = {0};
    if (dispatch(line, tui, &chosen, &error))
        return STATUS_DONE;

    output_notice("%s", error->message);
    if (g_error_matches(error, BELAY_ERROR, BELAY_ERROR_USAGE)) {
        g_autofree char *title = title_of(&chosen);
        fprintf(stderr, "See `%s --help`.\n", title);
        return STATUS_USAGE;
    }
    return g_error_matches(error, BELAY_ERROR, BELAY_ERROR_DECIDE) ? STATUS_DECIDE : STATUS_ERROR;
}
