/* What a command is, and what it is given. Each group of commands is one table, in its own file. */
#pragma once

#include "cli/cli.h"

typedef enum {
    FLAG_SWITCH,   /* --name, or --name=true|false */
    FLAG_TEXT,     /* --name VALUE; the last one wins. */
    FLAG_DECISION, /* Repeatable; gathered in Arguments.decisions. */
} FlagKind;

typedef struct {
    const char *name; /* NULL ends a table. */
    char letter;      /* Or 0. */
    FlagKind kind;
    const char *value_name; /* "FILE"; NULL for a switch. */
    const char *help;
} Flag;

/* One command line, parsed. -C, -s and --backend are accepted by every command. */
typedef struct {
    const char *directory; /* -C, or else ".". */
    const char *stack;     /* -s, or NULL. */
    const char *backend;   /* --backend, or NULL. */
    guint count;           /* Of `words`; within the command's limits. */
    char **words;          /* What is left after the command and its flags; ends with NULL. */
    Decisions *decisions;  /* In order, less each that a later flag repeats or reverses. */
    GHashTable *flags;     /* The value of each, by its long name. */
    const TuiClass *tui;
} Arguments;

/* NULL if the flag was not given. */
const char *arguments_text(const Arguments *arguments, const char *flag);
/* Whether a switch is on. */
gboolean arguments_has(const Arguments *arguments, const char *flag);

/* On FALSE, `error` is printed as "belay: message", and its code chooses the exit status:
 * BELAY_ERROR_USAGE is 2, BELAY_ERROR_DECIDE is 3, and any other is 1. */
typedef gboolean (*CommandFunc)(const Arguments *arguments, GError **error);

#define ANY_COUNT G_MAXUINT

typedef struct {
    const char *name;     /* NULL ends a table. */
    const char *synopsis; /* Its words, for help: "KEY [VALUE]"; or NULL. */
    guint min_words, max_words;
    const char *summary;      /* One short line, with no full stop. */
    const char *examples;     /* Whole command lines, one on each line. */
    const Flag *flags;        /* May be NULL. */
    const Flag *shared_flags; /* More, for those that several commands take; may be NULL. */
    CommandFunc run;
} Subcommand;

typedef struct {
    const char *name; /* "stack" */
    const char *summary;
    const Subcommand *commands;
    const char *fallback; /* The subcommand to run when none is named; NULL to show help. */
} CommandGroup;

extern const CommandGroup config_commands, plugin_commands, stack_commands, state_commands;

/* Rows that several tables have. The first is for a command that calls workspace_consent(). */
#define YES_FLAG                                              \
    {                                                         \
        "yes", 'y', FLAG_SWITCH, NULL, "Do it without asking" \
    }

#define JSON_FLAG                                  \
    {                                              \
        "json", 0, FLAG_SWITCH, NULL, "Print JSON" \
    }
#define SHOW_SECRETS_FLAG                                              \
    {                                                                  \
        "show-secrets", 0, FLAG_SWITCH, NULL, "Print secrets in clear" \
    }
