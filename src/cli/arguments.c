#include "cli/arguments.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"

const Flag global_flags[] = {
    {"cwd", 'C', FLAG_TEXT, "DIR", "Work on the project in or above DIR"},
    {"stack", 's', FLAG_TEXT, "STACK", "Work on STACK, not the selected one"},
    {"backend", 0, FLAG_TEXT, "URL", "Keep the state in file://PATH or s3://BUCKET/PREFIX"},
    {"help", 'h', FLAG_SWITCH, NULL, "Show help"},
    {0},
};

const char *arguments_text(const Arguments *arguments, const char *flag)
{
    return g_hash_table_lookup(arguments->flags, flag);
}

gboolean arguments_has(const Arguments *arguments, const char *flag)
{
    return g_strcmp0(arguments_text(arguments, flag), "true") == 0;
}

void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->words);
    g_clear_pointer(&arguments->decisions, g_array_unref);
    g_clear_pointer(&arguments->flags, g_hash_table_unref);
}

static void add_flags(GPtrArray *flags, const Flag *table)
{
    for (const Flag *flag = table; flag && flag->name; flag++)
        g_ptr_array_add(flags, (gpointer)flag);
}

GPtrArray *command_flags(const Subcommand *command)
{
    GPtrArray *flags = g_ptr_array_new();
    add_flags(flags, command->flags);
    add_flags(flags, command->shared_flags);
    add_flags(flags, global_flags);
    return flags;
}

static gboolean is_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* `spelling` is "--name" or "-n". */
static const Flag *find_flag(const GPtrArray *flags, const char *spelling)
{
    FOR_EACH (const Flag, flag, flags) {
        if (spelling[1] == '-' ? g_str_equal(spelling + 2, flag->name)
                               : spelling[1] == flag->letter && spelling[2] == '\0')
            return flag;
    }
    return NULL;
}

gboolean arguments_takes_value(const Subcommand *commands, const char *spelling)
{
    for (const Subcommand *command = commands; is_flag(spelling) && command->name; command++) {
        g_autoptr(GPtrArray) flags = command_flags(command);
        const Flag *flag = find_flag(flags, spelling);
        if (flag)
            return flag->kind != FLAG_SWITCH;
    }
    return FALSE;
}

char *arguments_take_word(GPtrArray *line, const Subcommand *commands)
{
    for (guint i = 0; i < line->len && !g_str_equal(line->pdata[i], "--"); i++) {
        if (!is_flag(line->pdata[i]))
            return g_ptr_array_remove_index(line, i);
        if (arguments_takes_value(commands, line->pdata[i]))
            i++;
    }
    return NULL;
}

static gboolean add_decision(Arguments *arguments, const Flag *flag, const char *value,
                             GError **error)
{
    DecisionKind kind = 0;
    while (!g_str_equal(decision_flag_name(kind), flag->name))
        kind++;
    Decision decision;
    if (!decision_parse(kind, value, &decision, error))
        return FALSE;
    g_array_append_val(arguments->decisions, decision);
    return TRUE;
}

static gboolean set_flag(Arguments *arguments, const Flag *flag, const char *value, GError **error)
{
    if (flag->kind == FLAG_DECISION)
        return add_decision(arguments, flag, value, error);
    if (flag->kind == FLAG_SWITCH && !g_str_equal(value, "true") && !g_str_equal(value, "false"))
        return fail_with(error, BELAY_ERROR_USAGE, "--%s is true or false", flag->name);
    g_hash_table_insert(arguments->flags, (gpointer)flag->name, g_strdup(value));
    return TRUE;
}

/* A word that is like no flag is not quoted: it may be a secret that begins with a hyphen. */
static gboolean fail_unknown_flag(const GPtrArray *flags, const char *spelling, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    FOR_EACH (const Flag, flag, flags) {
        g_autofree char *name = g_strconcat("--", flag->name, NULL);
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *suggestion = text_suggest(spelling, (const char *const *)names);
    if (*suggestion || g_regex_match_simple("^(-[a-zA-Z]|--[a-z-]+)\\z", spelling, G_REGEX_RAW, 0))
        return fail_with(error, BELAY_ERROR_USAGE, "unknown flag %s%s", spelling, suggestion);
    return fail_with(error, BELAY_ERROR_USAGE,
                     "unknown flag; put -- before a value that begins with a hyphen");
}

/* Reads the flag at `*index`, and moves past a value in the next word. GOption cannot do this: it
 * reads --yes=false as --yes, and its errors quote words that may be secrets. */
static gboolean read_flag(Arguments *arguments, const GPtrArray *flags, const GPtrArray *line,
                          guint *index, GError **error)
{
    const char *word = line->pdata[*index];
    g_autofree char *spelling = g_strndup(word, strcspn(word, "="));
    const Flag *flag = find_flag(flags, spelling);
    if (!flag)
        return fail_unknown_flag(flags, spelling, error);

    const char *value = "true";
    if (word[strlen(spelling)] == '=')
        value = word + strlen(spelling) + 1;
    else if (flag->kind != FLAG_SWITCH)
        value = each_at(line, ++*index);
    if (!value)
        return fail_with(error, BELAY_ERROR_USAGE, "%s needs a value: %s", word, flag->value_name);
    return set_flag(arguments, flag, value, error);
}

gboolean arguments_parse(Arguments *arguments, const Subcommand *command, const GPtrArray *line,
                         GError **error)
{
    arguments->decisions = decisions_new();
    arguments->flags = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) flags = command_flags(command);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    gboolean flags_ended = FALSE;
    for (guint i = 0; i < line->len; i++) {
        if (flags_ended || !is_flag(line->pdata[i]))
            g_strv_builder_add(words, line->pdata[i]);
        else if (g_str_equal(line->pdata[i], "--"))
            flags_ended = TRUE;
        else if (!read_flag(arguments, flags, line, &i, error))
            return FALSE;
    }

    g_autoptr(Decisions) as_typed = arguments->decisions;
    arguments->decisions = decisions_in_force(as_typed);
    const char *directory = arguments_text(arguments, "cwd");
    arguments->words = g_strv_builder_end(words);
    arguments->count = g_strv_length(arguments->words);
    arguments->directory = directory ? directory : ".";
    arguments->stack = arguments_text(arguments, "stack");
    arguments->backend = arguments_text(arguments, "backend");
    return TRUE;
}
